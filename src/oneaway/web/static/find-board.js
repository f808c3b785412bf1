// Finds a board in a picture: a grid of equal tiles of flat colour, solved rows above it and dots below.

import { inkOf, marksOf, median, tall, wide } from "./ink.js";
import settings from "./settings.js";

const COLUMNS = settings.groupSize;
const MOST_PIXELS = 1_500_000;
// How far a colour may stray and still be flat. Tiles differ little from the page, and JPEG adds noise.
const TOLERANCES = [7, 12, 3];

const near = (a, b, by) => Math.abs(a - b) <= by;

/** {tiles, solved, dots}: boxes in reading order, and a count or null. Null if there is no board. */
export function findBoard(image) {
  const step = Math.ceil(Math.sqrt((image.width * image.height) / MOST_PIXELS));
  let best = null;
  for (const tolerance of TOLERANCES) {
    const blocks = flatBlocks(image, step, tolerance);
    const grid = findGrid(blocks);
    const solved = findBands(blocks, grid);
    const rows = (grid?.rows.length ?? 0) + solved.length;
    if (rows < 2 || rows > COLUMNS || rows <= (best?.rows ?? 0)) continue;
    const tiles = grid?.rows.flatMap((row) => grid.columns.map((column) => ({ ...row, ...column }))) ?? [];
    best = { rows, tiles, solved, dots: grid && countDots(image, grid) };
    if (rows === COLUMNS) break;
  }
  return best;
}

/** Roughly rectangular areas of one colour, looking at every `step`th pixel. */
function flatBlocks({ data, width: fullWidth, height: fullHeight }, step, tolerance) {
  const [width, height] = [Math.floor(fullWidth / step), Math.floor(fullHeight / step)];
  const taken = new Uint8Array(width * height);
  const stack = new Int32Array(width * height);
  const blocks = [];
  let red, green, blue, size;
  const matches = (x, y) => {
    const at = 4 * step * (y * fullWidth + x);
    return near(data[at], red, tolerance) && near(data[at + 1], green, tolerance) && near(data[at + 2], blue, tolerance);
  };
  const visit = (x, y) => {
    if (taken[y * width + x] || !matches(x, y)) return;
    taken[y * width + x] = 1;
    stack[size++] = y * width + x;
  };
  for (let y0 = 2; y0 < height - 2; y0++) {
    for (let x0 = 2; x0 < width - 2; x0++) {
      if (taken[y0 * width + x0]) continue;
      const at = 4 * step * (y0 * fullWidth + x0);
      [red, green, blue] = [data[at], data[at + 1], data[at + 2]];
      // An edge's in-between colour would match both its sides, so start only well inside an area.
      if (!(matches(x0 - 2, y0) && matches(x0 + 2, y0) && matches(x0, y0 - 2) && matches(x0, y0 + 2))) continue;
      let [left, right, top, bottom, area] = [x0, x0, y0, y0, 0];
      size = 0;
      for (visit(x0, y0); size; area++) {
        const place = stack[--size];
        const [x, y] = [place % width, (place / width) | 0];
        if (x < left) left = x;
        if (x > right) right = x;
        if (y < top) top = y;
        if (y > bottom) bottom = y;
        if (x) visit(x - 1, y);
        if (y) visit(x, y - 1);
        if (x < width - 1) visit(x + 1, y);
        if (y < height - 1) visit(x, y + 1);
      }
      const [across, down] = [right - left + 1, bottom - top + 1];
      const box = { x: left * step, y: top * step, width: across * step, height: down * step };
      if (2 * area > across * down && box.width >= 24 && box.height >= 12) {
        blocks.push({ ...box, colour: [red, green, blue] });
      }
    }
  }
  return blocks;
}

/** The grid that covers the most, as {columns, rows}. */
function findGrid(blocks) {
  const shaped = blocks.filter(({ width, height }) => width > 0.6 * height && width < 5 * height);
  const largest = shaped.toSorted((a, b) => b.width * b.height - a.width * a.height).slice(0, 200);
  const grids = largest.map((tile) => gridAround(tile, blocks)).filter(Boolean);
  return grids.reduce((best, grid) => (grid.cover > (best?.cover ?? 0) ? grid : best), null);
}

/** The grid that holds this tile. A tile that is cut by its text or the picture's edge is filled in. */
function gridAround(tile, blocks) {
  const { width, height } = tile;
  const slack = 0.06 * width + 2;
  const asWide = blocks.filter((block) => near(block.width, width, 1.5 * slack) && block.height < 1.1 * height + 2);
  const beside = asWide.filter((block) => near(block.y, tile.y, slack) && near(block.height, height, slack));
  const pitch = Math.min(...beside.map((block) => block.x - tile.x).filter((gap) => gap > width));
  if (pitch > 1.35 * width) return null;
  const rowPitch = height + pitch - width;

  const cells = new Map();
  for (const block of asWide) {
    const column = Math.round((block.x - tile.x) / pitch);
    const row = Math.round((block.y + block.height / 2 - tile.y - height / 2) / rowPitch);
    const top = tile.y + row * rowPitch;
    const drift = slack * (1 + Math.abs(row) / 2);
    const inRow = block.y > top - drift && block.y + block.height < top + height + drift;
    if (inRow && near(block.x, tile.x + column * pitch, slack * (1 + Math.abs(column) / 2))) {
      cells.set(row, [...(cells.get(row) ?? []), { ...block, column }]);
    }
  }
  const isRow = (row) => new Set(cells.get(row)?.map(({ column }) => column)).size >= 2;
  let [first, last] = [0, 0];
  while (isRow(first - 1)) first--;
  while (isRow(last + 1)) last++;
  const rowCells = Array.from({ length: last - first + 1 }, (_, at) => cells.get(first + at));
  const all = rowCells.flat();
  const leftmost = Math.min(...all.map(({ column }) => column));
  if (Math.max(...all.map(({ column }) => column)) - leftmost !== COLUMNS - 1) return null;

  const columns = Array.from({ length: COLUMNS }, (_, at) => {
    const own = all.filter(({ column }) => column === leftmost + at);
    if (!own.length) return { x: tile.x + (leftmost + at) * pitch, width };
    return { x: median(own.map(({ x }) => x)), width: median(own.map((cell) => cell.width)) };
  });
  const rows = rowCells.map((row) => {
    const y = Math.min(...row.map((cell) => cell.y));
    return { y, height: Math.max(...row.map((cell) => cell.y + cell.height)) - y };
  });
  const cover = all.reduce((sum, cell) => sum + cell.width * cell.height, 0);
  return { columns, rows: rows.filter((row) => row.height > 0.6 * height), cover };
}

/** The coloured bands stacked on the grid or, without one, on each other. */
function findBands(blocks, grid) {
  const coloured = ({ colour }) => Math.max(...colour) - Math.min(...colour) > 30;
  const bands = [];
  for (const block of blocks.filter((one) => coloured(one) && one.width > 2.5 * one.height)) {
    // A long title cuts its band in two.
    const top = bands.find(
      (band) =>
        near(band.width, block.width, 0.03 * band.width) &&
        near(band.y + band.height, block.y, Math.min(band.height, block.height)) &&
        band.colour.every((value, at) => near(value, block.colour[at], 20)),
    );
    if (top) top.height = block.y + block.height - top.y;
    else bands.push({ ...block });
  }
  const stackOn = ({ x, y, width, height }) => {
    const aligned = (band) => near(band.x, x, 0.03 * width) && near(band.width, width, 0.05 * width);
    const resting = (band) => near(band.y + band.height, y - 0.15 * height, 0.2 * height) && band.height > height / 2;
    const above = bands.find((band) => aligned(band) && resting(band));
    return above ? [...stackOn(above), above] : [];
  };
  if (!grid) return bands.map((band) => [...stackOn(band), band]).find((stack) => stack.length === COLUMNS) ?? [];
  const [first, last] = [grid.columns[0], grid.columns.at(-1)];
  return stackOn({ ...grid.rows[0], x: first.x, width: last.x + last.width - first.x });
}

/** The discs that end a line under the grid, as in "Mistakes remaining: ● ● ●". */
function countDots(image, { columns, rows }) {
  const { y, height } = rows.at(-1);
  const [left, right] = [columns[0].x, columns.at(-1).x + columns.at(-1).width];
  const ink = inkOf(image, { x: left, y: y + 1.05 * height, width: right - left, height });
  const marks = ink ? marksOf(ink, 0.25).filter((mark) => mark.y1 < ink.height) : [];
  const isDisc = (mark) =>
    near(wide(mark) / height, 0.22, 0.11) &&
    near(wide(mark), tall(mark), 0.1 * wide(mark) + 1) &&
    near(mark.area / (wide(mark) * tall(mark)), Math.PI / 4, 0.1) &&
    ink.values[((mark.y0 + mark.y1) >> 1) * ink.width + ((mark.x0 + mark.x1) >> 1)] > 0.25;
  const first = marks.find(isDisc);
  const line = marks.filter((mark) => first && mark.y0 < first.y1 && mark.y1 > first.y0 && mark.area > 3);
  line.sort((a, b) => b.x0 - a.x0);
  const discs = line.findIndex((mark) => !isDisc(mark));
  return discs > 0 ? discs : null;
}
