// Finds the lines of text in one tile or solved row, and draws each as the reader likes it: dark on white.

import { grow, inkOf, marksOf, median, tall, wide } from "./ink.js";

const MARGIN = 12;
const ACCENTS = { acute: "\u0301", grave: "\u0300", circumflex: "\u0302", tilde: "\u0303", diaeresis: "\u0308" };

/** The lines of text in the box, from the top. A pointer or a badge is told apart by being off centre. */
export function findLines(image, box) {
  const ink = inkOf(image, box);
  if (!ink) return [];
  const marks = marksOf(ink, 0.45).filter((mark) => mark.y0 > 0 && mark.y1 < ink.height);
  const lines = [];
  // Tall marks start the lines, which commas and accents then join.
  for (const mark of marks.toSorted((a, b) => tall(b) - tall(a))) {
    const middle = (mark.y0 + mark.y1) / 2;
    const distance = (line) => Math.abs(middle - line.middle) / line.tallest;
    const [line] = lines.toSorted((a, b) => distance(a) - distance(b));
    if (line && distance(line) < (tall(mark) < line.tallest / 2 ? 0.95 : 0.5)) {
      grow(line, mark);
      line.marks.push(mark);
    } else if (tall(mark) >= 4) {
      lines.push({ ...mark, middle, tallest: tall(mark), marks: [mark] });
    }
  }
  return lines
    .filter(({ x0, x1 }) => Math.abs((x0 + x1) / 2 / ink.width - 0.5) < 0.12)
    .toSorted((a, b) => a.y0 - b.y0)
    .map((line) => {
      const letters = line.marks.filter((mark) => tall(mark) > 0.6 * line.tallest).sort((a, b) => a.x0 - b.x0);
      return { ...line, ink, letters, capitals: median(letters.map(tall)) };
    });
}

/** Corrects what Tesseract read by what the line's marks show: it loses accents and spaces, and doubles a lone C. */
export function checkReading({ letters, marks, capitals }, { text, confidence }) {
  if (marks.length === 1 && wide(marks[0]) < 0.33 * capitals) return { text: "I", confidence: 1 };
  if (marks.length === 1 && wide(marks[0]) < 1.2 * capitals) text = text.slice(0, 1);
  const characters = [...text.normalize("NFD").replace(/\p{M}/gu, "")];
  const places = [...characters.keys()].filter((at) => /[^\s'’‘"“”.,:_-]/.test(characters[at]));
  letters.forEach((letter, number) => {
    const above = marks.filter((mark) => mark.y1 <= letter.y0 && mark.x1 > letter.x0 && mark.x0 < letter.x1);
    if (!above.length || tall(letter) < 0.9 * capitals) return;
    // Letters that touch make one mark, so the place is an estimate.
    const estimate = ((number + 0.5) * places.length) / letters.length - 0.5;
    const distance = (at) => Math.abs(places.indexOf(at) - estimate);
    const [at] = places.filter((one) => /^[AEIOUN]$/i.test(characters[one])).sort((a, b) => distance(a) - distance(b));
    if (distance(at) <= 1) characters[at] += ACCENTS[accentOf(above, characters[at])];
  });
  if (places.length === letters.length && marks.length === letters.length) {
    const gaps = letters.slice(1).map((letter, at) => letter.x0 - letters[at].x1);
    const usual = gaps.toSorted((a, b) => a - b)[(gaps.length - 1) >> 1];
    gaps.forEach((gap, at) => {
      const isSpace = gap > 0.3 * capitals && gap > usual + 0.18 * capitals;
      if (isSpace && places[at + 1] === places[at] + 1) characters[places[at]] += " ";
    });
  }
  const missedALetter = places.length < letters.length;
  return { text: characters.join("").normalize(), confidence: missedALetter ? confidence / 3 : confidence };
}

function accentOf([mark, second], letter) {
  if (second) return "diaeresis";
  if (letter.toUpperCase() === "N") return "tilde";
  return Math.abs(mark.slope) < 0.012 ? "circumflex" : mark.slope < 0 ? "acute" : "grave";
}

/** The line as a PGM file, with capitals `size` pixels tall and widened by `stretch`. */
export function drawLine({ ink, x0, x1, y0, y1, capitals }, size, stretch) {
  const [left, top] = [Math.max(0, x0 - 1), y0 - 1];
  const crop = new ImageData(Math.min(ink.width, x1 + 1) - left, y1 + 1 - top);
  for (let y = 0; y < crop.height; y++) {
    for (let x = 0; x < crop.width; x++) {
      crop.data[4 * (y * crop.width + x) + 3] = 255 * (1.15 * ink.values[(top + y) * ink.width + left + x] - 0.1);
    }
  }
  const source = new OffscreenCanvas(crop.width, crop.height);
  source.getContext("2d", { willReadFrequently: true }).putImageData(crop, 0, 0);
  const [across, down] = [(crop.width * stretch * size) / capitals, (crop.height * size) / capitals];
  const [width, height] = [across, down].map((length) => Math.ceil(length) + 2 * MARGIN);
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  context.imageSmoothingQuality = "high";
  context.drawImage(source, MARGIN, MARGIN, across, down);
  const { data } = context.getImageData(0, 0, width, height);
  const header = new TextEncoder().encode(`P5 ${width} ${height} 255\n`);
  const file = new Uint8Array(header.length + width * height);
  file.set(header);
  for (let at = 0; at < width * height; at++) file[header.length + at] = 255 - data[4 * at + 3];
  return file;
}
