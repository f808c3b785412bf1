// Tells marks from their background in one part of a picture.

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** How far each pixel of the box is from its background, from 0 to 1. Null if it is blank. */
export function inkOf(image, box) {
  const [left, top] = [Math.max(0, Math.round(box.x) + 1), Math.max(0, Math.round(box.y) + 1)];
  const width = Math.min(image.width - left, Math.round(box.width) - 2);
  const height = Math.min(image.height - top, Math.round(box.height) - 2);
  if (width < 1 || height < 1) return null;
  const grey = new Uint8Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0, at = 4 * ((top + y) * image.width + left); x < width; x++, at += 4) {
      grey[y * width + x] = 0.3 * image.data[at] + 0.59 * image.data[at + 1] + 0.11 * image.data[at + 2];
    }
  }
  const background = median(grey);
  // The middle holds the text, and none of the page that shows round the corners.
  const middle = grey.slice(width * (height >> 2), width * (height - (height >> 2))).sort();
  const [dark, light] = [middle[3] - background, middle.at(-4) - background];
  const contrast = -dark > light ? dark : light;
  if (!(Math.abs(contrast) > 40)) return null;
  return { width, height, values: Float32Array.from(grey, (value) => Math.max(0, (value - background) / contrast)) };
}

/** Each connected mark: its box, its area, and its slope (positive if it falls to the right). */
export function marksOf({ width, height, values }, threshold) {
  const left = Uint8Array.from(values, (value) => value > threshold);
  const marks = [];
  for (let start = 0; start < left.length; start++) {
    if (!left[start]) continue;
    const mark = { x0: width, x1: 0, y0: height, y1: 0 };
    let [area, sumX, sumY, sumXY] = [0, 0, 0, 0];
    left[start] = 0;
    for (const stack = [start]; stack.length; ) {
      const at = stack.pop();
      const [x, y] = [at % width, (at / width) | 0];
      [area, sumX, sumY, sumXY] = [area + 1, sumX + x, sumY + y, sumXY + x * y];
      grow(mark, { x0: x, x1: x + 1, y0: y, y1: y + 1 });
      for (const next of [x && at - 1, x < width - 1 && at + 1, at - width, at + width]) {
        if (!next || !left[next]) continue;
        left[next] = 0;
        stack.push(next);
      }
    }
    const covariance = sumXY / area - (sumX * sumY) / area ** 2;
    marks.push({ ...mark, area, slope: covariance / (wide(mark) * tall(mark)) });
  }
  return marks;
}

export function grow(box, { x0, x1, y0, y1 }) {
  box.x0 = Math.min(box.x0, x0);
  box.x1 = Math.max(box.x1, x1);
  box.y0 = Math.min(box.y0, y0);
  box.y1 = Math.max(box.y1, y1);
}

export const tall = ({ y0, y1 }) => y1 - y0;
export const wide = ({ x0, x1 }) => x1 - x0;
