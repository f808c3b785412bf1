// Reads a screenshot with Tesseract. It gives raw readings, which Python settles against the word list.
// This is a classic worker because Tesseract's script is no module.

const LSTM_ONLY = 1;
const [ONE_LINE, RAW_LINE] = [7, 13];
// Each way of reading makes its own slips. The later ones are tried only where the first two are in doubt.
const WAYS = [
  { mode: ONE_LINE, size: 32, stretch: 1 },
  { mode: RAW_LINE, size: 36, stretch: 1.15 },
  { mode: ONE_LINE, size: 24, stretch: 1.3 },
  { mode: RAW_LINE, size: 26, stretch: 0.95 },
];
const SURE = 0.85;
const MOST_PIXELS = 16_000_000; // a phone's browser allows no larger canvas
const MOST_LINES = 5;

const modules = Promise.all(["settings", "downloads", "find-board", "find-text"].map((name) => import(`./${name}.js`)));

const started = (async () => {
  const [{ default: settings }, { address, download, gunzip }] = await modules;
  const slow = setTimeout(() => postMessage({ news: { loading: { label: "Loading the screenshot reader…" } } }), 1000);
  const unpacked = async (name) => gunzip(await download(settings.reader[name]));
  const [wasmBinary, english] = await Promise.all([unpacked("engine.bin"), unpacked("english.bin")]).finally(() => {
    clearTimeout(slow);
    postMessage({ news: { loading: null } });
  });
  importScripts(address(settings.reader["engine.js"]));
  const engine = await TesseractCore({ wasmBinary, print() {}, printErr() {} });
  engine.FS.writeFile("eng.traineddata", english, { canOwn: true });
  const api = new engine.TessBaseAPI();
  api.Init(null, "eng", LSTM_ONLY);
  api.SetVariable("tessedit_do_invert", "0");
  return (picture, mode) => {
    engine.FS.writeFile("/input", picture);
    api.SetImageFile(1, 0);
    api.SetPageSegMode(mode);
    return { text: api.GetUTF8Text().trim(), confidence: api.MeanTextConf() / 100 };
  };
})();
started.catch(() => {
  postMessage({ broken: "The screenshot reader could not be loaded. Check your connection, or type the cards." });
});

async function pixelsOf(picture) {
  const bitmap = await createImageBitmap(picture);
  const scale = Math.min(1, Math.sqrt(MOST_PIXELS / (bitmap.width * bitmap.height)));
  const [width, height] = [bitmap.width, bitmap.height].map((length) => Math.floor(length * scale));
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  return context.getImageData(0, 0, width, height);
}

async function read(image) {
  const [, , { findBoard }, { findLines, drawLine, checkReading }] = await modules;
  const nothing = { tiles: [] };
  const board = findBoard(image);
  if (!board) return nothing;
  const recognise = await started;
  const readings = (box) => {
    const lines = findLines(image, box).slice(-MOST_LINES);
    const found = [];
    for (const { mode, size, stretch } of lines.length ? WAYS : []) {
      const parts = lines.map((line) => checkReading(line, recognise(drawLine(line, size, stretch), mode)));
      const text = parts.map((part) => part.text).join("\n").slice(0, 500);
      found.push({ text, confidence: Math.min(...parts.map((part) => part.confidence)) });
      if (found.length === 2 && found[0].text === text && found.some((one) => one.confidence >= SURE)) break;
    }
    return found;
  };
  const [tiles, solved] = [board.tiles.map(readings), board.solved.map(readings)];
  const legible = [...tiles, ...solved].filter((found) => found.some(({ text, confidence }) => text && confidence > 0.6));
  return 2 * legible.length > tiles.length + solved.length ? { tiles, solved, dots: board.dots } : nothing;
}

onmessage = async ({ data: { id, picture } }) => {
  try {
    postMessage({ id, result: await read(await pixelsOf(picture)) });
  } catch (error) {
    console.error(error);
    postMessage({ id, error: "That picture cannot be read. Try a PNG or JPEG screenshot." });
  }
};
