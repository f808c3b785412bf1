// What this device remembers. Hints and pencil marks stay here, so that a shared link spoils nothing.

import { compact, encode } from "./link.js";
import settings from "./settings.js";

const KEPT_GAMES = 30;
const version = settings.site && import.meta.url; // the static site names its scripts' folder by their content

// Storage can be switched off or full, and the page then simply forgets.
function read(name, otherwise) {
  try {
    return JSON.parse(localStorage.getItem(`oneaway ${name}`)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

function write(name, value) {
  try {
    localStorage.setItem(`oneaway ${name}`, JSON.stringify(value));
  } catch {}
}

const boardKey = ({ cards, answer, date, example }) => compact({ cards, answer, date, example });
const entryFor = (board) => read("games", []).find(({ key }) => key === boardKey(board));

export const savedPreferences = () => read("preferences", {});
export const savePreferences = (preferences) => write("preferences", preferences);
export const lastAddress = () => read("games", [])[0]?.address;
export const savedMarks = (board) => entryFor(board)?.marks;

/** The game as it was last drawn, if this very position was drawn by this version of the site. */
export function savedGame(link) {
  const entry = entryFor(link.board);
  return version && entry?.version === version && entry.address === encode(link) ? entry.game : undefined;
}

export function saveGame({ link, game, marks }) {
  const entry = { key: boardKey(link.board), address: encode(link), version, game, marks };
  write("games", [entry, ...read("games", []).filter(({ key }) => key !== entry.key)].slice(0, KEPT_GAMES));
}
