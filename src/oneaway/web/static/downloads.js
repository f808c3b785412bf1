// Large files, with progress. On the static site each is named by its content, and is kept once fetched.

import settings from "./settings.js";

const root = new URL(settings.root, import.meta.url);
// The service worker uses the same cache. A page without HTTPS has none.
const opening = settings.site && globalThis.caches?.open(`oneaway ${root}`).catch(() => null);

export const address = (path) => new URL(path, root).href;

export class DownloadError extends Error {
  message = "A download failed. Check your connection, and try again.";
}

/** The file as a Blob. `onBytes` is told of each piece that comes over the network. */
export async function download(path, onBytes = () => {}) {
  const cache = await opening;
  const kept = await cache?.match(address(path));
  if (kept) {
    const blob = await kept.blob();
    onBytes(blob.size);
    return blob;
  }
  const pieces = [];
  try {
    const response = await fetch(address(path));
    // Some hosts answer a missing file with their home page.
    if (!response.ok || response.headers.get("Content-Type")?.includes("html")) throw new DownloadError();
    const reader = response.body.getReader();
    for (let piece; !(piece = await reader.read()).done; onBytes(piece.value.length)) pieces.push(piece.value);
  } catch {
    throw new DownloadError();
  }
  const blob = new Blob(pieces);
  await cache?.put(address(path), new Response(blob)).catch(() => {}); // a full disk only costs a download
  return blob;
}

export async function gunzip(blob) {
  const stream = blob.stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** A file that the page made itself, kept beside this version's scripts and dropped with them. */
export const made = {
  get: async (name) => (await (await opening)?.match(new URL(name, import.meta.url)))?.blob(),
  set: async (name, blob) => (await opening)?.put(new URL(name, import.meta.url), new Response(blob)).catch(() => {}),
};

/** The archive of puzzles: the saved copy or, if `fresh` or there is none, today's. */
export async function puzzleArchive(fresh) {
  const cache = await opening;
  const kept = !fresh && (await cache?.match(settings.site.archive));
  if (kept) return { blob: await kept.blob(), fresh: false };
  try {
    const response = await fetch(settings.site.archive, { cache: "no-cache", referrerPolicy: "no-referrer" });
    if (!response.ok) throw new DownloadError();
    const blob = await response.blob();
    await cache?.put(settings.site.archive, new Response(blob)).catch(() => {});
    return { blob, fresh: true };
  } catch {
    throw new Error("Cannot download the archive of puzzles. Check your connection, or use a screenshot.");
  }
}
