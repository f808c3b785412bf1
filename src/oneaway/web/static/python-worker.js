// Runs play's views in Pyodide. Python says which files a call still needs; this fetches them and calls again.

import { address, download, gunzip, made, puzzleArchive } from "./downloads.js";
import settings from "./settings.js";

const { packs, chunks, pyodide: pyodideFolder } = settings.site;
const CODE = "/code";
const BYTECODE = "bytecode";
const LIBRARY = "python_stdlib.zip";
const IDLE_MS = 3000;

const tell = (news) => postMessage({ news });
const bytesOf = async (blob) => new Uint8Array(await blob.arrayBuffer());

const received = {};
const firstBytes = Object.values(packs).reduce((sum, { size }) => sum + size, 0);
let toldPercent;

/** A pack is a line of JSON that lists each file's path and size, and then the files. */
function unpack(bytes) {
  let end = bytes.indexOf(10) + 1;
  const listing = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  return listing.map(([path, size]) => [path, bytes.subarray(end, (end += size))]);
}

async function openPack(name) {
  received[name] = 0;
  const blob = await download(packs[name].path, (count) => {
    received[name] += count;
    const percent = Math.floor((100 * Object.values(received).reduce((a, b) => a + b)) / firstBytes);
    if (percent !== toldPercent) tell({ loading: { label: "Loading the solver…", share: percent / 100 } });
    toldPercent = percent;
  });
  return unpack(await gunzip(blob));
}

function install(pyodide, files) {
  for (const [path, bytes] of files) {
    const target = `${CODE}/${path}`;
    pyodide.FS.mkdirTree(target.slice(0, target.lastIndexOf("/")));
    pyodide.FS.writeFile(target, bytes, { canOwn: true });
    pyodide.FS.utime(target, 0, 0); // saved bytecode counts only if its source has the same date
  }
}

/** Pyodide fetches its two large files itself, and a plain host would send them uncompressed. */
async function startPyodide(runtime) {
  const { loadPyodide } = await import(address(`${pyodideFolder}/pyodide.js`));
  const { default: createPyodideModule } = await import(address(`${pyodideFolder}/pyodide.asm.js`));
  const files = new Map(await runtime);
  const compiledLibrary = await made.get(LIBRARY);
  if (compiledLibrary) files.set(LIBRARY, compiledLibrary);
  const realFetch = fetch;
  globalThis.fetch = async (url, ...rest) => {
    const bytes = files.get(String(url).split("/").pop());
    return bytes ? new Response(bytes, { headers: { "Content-Type": "application/wasm" } }) : realFetch(url, ...rest);
  };
  try {
    return await loadPyodide({
      indexURL: address(`${pyodideFolder}/`),
      lockFileContents: new TextDecoder().decode(files.get("pyodide-lock.json")),
      createPyodideModule,
      env: { PYTHONPATH: CODE },
    });
  } finally {
    globalThis.fetch = realFetch;
  }
}

// The rules come first, so that a board can show while the solver is still on its way.
const started = (async () => {
  const [runtime, rules] = [openPack("python"), openPack("rules")];
  Promise.all([runtime, rules])
    .then(() => supply("solver"))
    .then(() => setTimeout(whenIdle, IDLE_MS), () => {}); // a call that needs it reports a failure
  const [pyodide, files] = await Promise.all([startPyodide(runtime), rules]);
  const bytecode = await made.get(BYTECODE);
  install(pyodide, [...files, ...(bytecode ? unpack(await bytesOf(bytecode)) : [])]);
  // Bytecode has a folder of its own: beside its source, it would make numpy seem to be there before it is.
  pyodide.runPython(`import importlib, sys
sys.dont_write_bytecode, sys.pycache_prefix = False, "${CODE}/.${BYTECODE}"
importlib.invalidate_caches()`);
  return { pyodide, browser: pyodide.pyimport("oneaway.web.browser") };
})();
started.catch((error) => {
  console.error(error);
  postMessage({ broken: "The solver could not be loaded. Check your connection, and try again." });
});

const supplied = new Map();

/** Gives Python what it asked for, once. A failure is forgotten, so that the next call tries again. */
function supply(need) {
  if (need.endsWith("archive")) return supplyArchive(need === "fresh archive");
  if (!supplied.has(need)) {
    supplied.set(need, need === "solver" ? supplySolver() : supplyChunk(need));
    supplied.get(need).catch(() => supplied.delete(need));
  }
  return supplied.get(need);
}

async function supplySolver() {
  try {
    const opened = await Promise.all([openPack("numpy"), openPack("lexicon")]);
    const { pyodide, browser } = await started;
    install(pyodide, opened.flat());
    browser.start_solver();
  } finally {
    tell({ loading: null });
  }
}

async function supplyChunk(name) {
  const bytes = await bytesOf(await download(`${chunks}/${name}`));
  (await started).browser.receive_chunk(name, bytes);
}

async function supplyArchive(wantFresh) {
  const { blob, fresh } = await puzzleArchive(wantFresh);
  (await started).browser.receive_archive(await blob.text(), fresh);
}

let idle;

/** Once the first advice is out, prepares the next visit. Compiling takes most of Python's start. */
function whenIdle() {
  idle ??= (async () => {
    await supply("solver");
    tell({ idle: true });
    const { pyodide } = await started;
    const bytecode = pyodide.pyimport("oneaway.web.bytecode");
    const keep = async (name, content) => {
      await made.set(name, new Blob([content.toJs()]));
      content.destroy();
    };
    if (!(await made.get(BYTECODE))) await keep(BYTECODE, bytecode.of_installed_code());
    if (await made.get(LIBRARY)) return;
    for (const library of bytecode.of_standard_library()) {
      await (library ? keep(LIBRARY, library) : new Promise((resume) => setTimeout(resume)));
    }
  })().catch(console.error);
}

onmessage = async ({ data: { id, name, body } }) => {
  const { browser } = await started;
  try {
    const call = (again) => JSON.parse(browser.call(name, JSON.stringify(body), again));
    let outcome = call(false);
    for (; outcome.needs; outcome = call(true)) await Promise.all(outcome.needs.map(supply));
    postMessage({ id, ...outcome });
    if (name === "advice") setTimeout(whenIdle, IDLE_MS / 10);
  } catch (error) {
    if (error.type || error.pyodide_fatal_error) console.error(error);
    if (error.pyodide_fatal_error) postMessage({ broken: "The solver stopped. Please try again." });
    else postMessage({ id, error: error.type ? "The solver failed on that. Please try again." : error.message });
  }
};
