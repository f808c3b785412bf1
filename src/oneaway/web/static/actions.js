// What each control does to the state. The rules are asked, never known.

import { view } from "./backend.js";
import { $, copy } from "./dom.js";
import { decode, encode } from "./link.js";
import { savedGame, savedMarks } from "./saved.js";
import settings from "./settings.js";
import { NO_MARKS, mark, prefer, state, task, update } from "./state.js";
import { WorkerClient } from "./worker-client.js";

const STATUS_MS = 2500;
const BLANK_GAME = { blank: true, name: "", remaining: [], found: [], missed: [], history: [], guesses: [] };
const NEW_BOARD = { selected: [], advice: null, solverGame: null, review: null, dialog: null, toCheck: null, error: null };

export const reader = new WorkerClient("reader-worker.js");

const position = ({ board, guesses }) => ({ board, guesses });
export const assisting = () => state.link.mode === "assist";
export const allCards = () => [...state.game.found.flatMap(({ cards }) => cards), ...state.game.remaining];

/** The cards in play, as the player has arranged them. */
export function arranged({ game, marks }) {
  return [...new Set([...marks.order, ...game.remaining])].filter((card) => game.remaining.includes(card));
}

let statusTimer;

export function say(status) {
  clearTimeout(statusTimer);
  update({ status });
  statusTimer = setTimeout(() => update({ status: null }), STATUS_MS);
}

// Moving from one position to another

/** The only way in which the position changes. `next` gives the link to go to, and the rules may refuse it. */
function go(label, next, arrive) {
  const work = async () => {
    const found = await next();
    return { ...found, game: found.link && (await view("game", position(found.link))) };
  };
  return task("position", label, work, ({ link, game, ...extras }) => {
    if (!link) return update(extras);
    link = { ...link, guesses: game.guesses };
    arrive({ link, game }, extras);
    history.replaceState(null, "", encode(link));
    askAdvice();
    if (game.over) lookBack("review", "review");
    if (game.over && game.known) lookBack("solver-game", "solverGame");
  });
}

/** Keeps a view of the finished game in the state, under `key`. */
function lookBack(name, key) {
  const { link } = state;
  task(name, null, () => view(name, position(link)), (result) => update({ [key]: { ...result, link } }));
}

// Choosing a board

/** Starts the board that `read` gives, unless the player must first check it or choose among several. */
function start(label, read) {
  const next = async () => {
    const { board, notes = [], doubtful = [], ...question } = await read();
    if (!board) return question;
    const wanted = state.preferences.mode;
    const mode = board.cards ? "assist" : wanted;
    if (mode !== wanted) notes.push("These cards come with no answer to play against, so mark each reply yourself.");
    return { link: { mode, board, guesses: [] }, notes, doubtful };
  };
  return go(label, next, (arrived, { notes, doubtful }) => {
    const { order, pencil } = { ...NO_MARKS, ...savedMarks(arrived.link.board) };
    history.pushState(null, "");
    update({ ...NEW_BOARD, ...arrived, marks: { ...NO_MARKS, order, pencil, notes, doubtful } });
    scrollTo(0, 0);
    focusCards();
  });
}

async function readBoard(request) {
  const { choices, to_check: typed, ...read } = await view("read", request);
  if (choices.length) return { choices: { request, names: choices }, dialog: "choice-dialog" };
  if (typed) return { link: null, toCheck: read.notes.join(" "), preferences: { ...state.preferences, typed } };
  return read;
}

async function readScreenshot(picture) {
  return view("screenshot", await reader.call({ picture }));
}

/** One byte past the limit is enough for a file to be refused. */
function asBase64(file) {
  return new Promise((resolve, reject) => {
    const encoder = new FileReader();
    encoder.onload = () => resolve(encoder.result.split(",")[1] ?? "");
    encoder.onerror = () => reject(new Error("That file cannot be read."));
    encoder.readAsDataURL(file.slice(0, settings.maxFileBytes + 1));
  });
}

export const startTyped = (text) => start("Reading the cards…", () => readBoard({ text }));
export const startDay = (date) => start(`Loading the puzzle for ${date}…`, () => ({ board: { date } }));
export const startChoice = (number) =>
  start("Opening the puzzle…", () => readBoard({ ...state.choices.request, number }));

export async function startExample(example) {
  await start("Opening the example…", () => ({ board: { example } }));
  if (state.link?.board.example === example) prefer({ example: (example % settings.examples) + 1 });
}

export function startFile(file) {
  if (file.type.startsWith("image/")) return start("Reading the screenshot…", () => readScreenshot(file));
  return start("Reading the file…", async () => readBoard({ file: await asBase64(file) }));
}

export function checkTyped() {
  if (!$("typed").value.trim()) throw new Error("Type your puzzle first: four lines such as “Fish: bass, pike, sole, carp”.");
  const work = () => view("check", { text: $("typed").value });
  return task("position", "Checking the puzzle…", work, (checked) => update({ checked, dialog: "check-dialog" }));
}

export const puzzleAddress = () => new URL(encode({ mode: "game", board: state.checked.board, guesses: [] }), location).href;

function showSetup() {
  update({ ...NEW_BOARD, link: null, waiting: {} });
}

export function newBoard() {
  history.pushState(null, "", location.pathname);
  showSetup();
  $("open-picture").focus({ preventScroll: true });
}

/** Draws what is known of the address's game at once, and the rest when the rules have checked it. */
export function followAddress() {
  showSetup();
  if (!location.hash) return;
  const link = decode(location.hash);
  const { cards, earlier_guesses: earlier } = link.board;
  const untouched = Array.isArray(cards) && !link.guesses.length && !earlier;
  const game = savedGame(link) ?? { ...BLANK_GAME, remaining: untouched ? cards.map(String) : [] };
  update({ link, game, marks: { ...NO_MARKS, ...savedMarks(link.board) } });
  return go("Opening the game…", () => ({ link }), update);
}

// Playing

export function focusCards() {
  const target = state.game.over ? $("result") : document.querySelector(".tile[tabindex='0']");
  target?.focus({ preventScroll: true });
}

function move(guesses, after) {
  return go("Checking…", () => ({ link: { ...state.link, guesses } }), (arrived) => {
    update({ ...arrived, selected: after(arrived.game) });
    focusCards();
  });
}

export function guess(reply) {
  const cards = state.selected;
  return move([...state.link.guesses, { cards, reply }], (game) => {
    const ending = game.result?.summary ?? `Mistakes left: ${game.mistakes_left}.`;
    say(`${settings.replies[game.guesses.at(-1).reply]}. ${ending}`);
    // As in the real game, a miss stays selected so that one card can be swapped.
    return assisting() || game.over ? [] : cards.filter((card) => game.remaining.includes(card));
  });
}

export function undo() {
  const { guesses } = state.link;
  const { text } = state.game.history.at(-1);
  return move(guesses.slice(0, -1), () => {
    say(`Took back ${text}.`);
    return guesses.at(-1).cards;
  });
}

export function toggleCard(card) {
  const others = state.selected.filter((other) => other !== card);
  if (others.length < state.selected.length) update({ selected: others });
  else if (others.length < settings.groupSize) update({ selected: [...others, card] });
}

export async function copyText(text, what) {
  await copy(text);
  say(`${what} copied.`);
}

// Advice

/** Fetches the advice that stays on show, with `extra`, which lasts until the next request or move. */
export function askAdvice(extra = {}) {
  const { link, marks } = state;
  const typed = link.board.cards || link.board.answer;
  const standing = assisting() ? ["outlook", ...(typed ? ["spelling"] : [])] : [];
  const show = [...standing, ...(extra.show ?? [])];
  const body = { ...position(link), blind: marks.blind, hints_seen: marks.hintsSeen, ...extra, show };
  const label = Object.keys(extra).length ? "Thinking…" : null;
  return task("advice", label, () => view("advice", body), (advice) => {
    const hintsSeen = advice.hints?.seen ?? marks.hintsSeen;
    update({ advice: { ...advice, link }, marks: { ...state.marks, hintsSeen } });
    if (label) $("more-hints").open = false;
    $("panel").scrollTop = 0;
  });
}

export function setBlind(blind) {
  update({ marks: { ...state.marks, blind }, advice: null });
  return askAdvice();
}

// The scratchpad

export function swapCards(first, second) {
  const order = [...new Set([...state.marks.order, ...state.game.remaining])];
  mark({ order: order.map((card) => (card === first ? second : card === second ? first : card)) });
}

export function shuffle() {
  const drawn = allCards().map((card) => [Math.random(), card]).sort(([a], [b]) => a - b);
  mark({ order: drawn.map(([, card]) => card) });
}

/** Pencils the cards in this colour, or rubs it out if they all have it. With none, selects those that have it. */
export function pencil(colour, cards) {
  const marks = new Map(Object.entries(state.marks.pencil));
  const has = (card) => marks.get(card)?.includes(colour);
  if (!cards.length) {
    const pencilled = state.game.remaining.filter(has);
    if (pencilled.length) return update({ selected: pencilled.slice(0, settings.groupSize) });
    return say("Select some cards, then tap a colour to pencil them in.");
  }
  const wanted = !cards.every(has);
  for (const card of cards) {
    marks.set(card, settings.colours.filter((one) => (one === colour ? wanted : marks.get(card)?.includes(one))));
  }
  update({ marks: { ...state.marks, pencil: Object.fromEntries(marks) }, selected: [] });
}

// Correcting the board

const edited = async (name, change) => ({
  link: { ...state.link, ...(await view(name, { ...position(state.link), ...change })) },
});

export function respell(card, spelling) {
  return go("Checking…", () => edited("respell", { card, spelling }), (arrived) => {
    const renamed = (other) => (other === card ? spelling : other);
    const { order, pencil, doubtful } = state.marks;
    const marks = {
      ...state.marks,
      order: [...new Set([...order, ...state.game.remaining])].map(renamed),
      pencil: Object.fromEntries(Object.entries(pencil).map(([other, colours]) => [renamed(other), colours])),
      doubtful: doubtful.filter((other) => other !== card),
    };
    update({ ...arrived, marks, selected: [], dialog: null });
    focusCards();
  });
}

export function addEarlierGuess(text, reply) {
  return go("Checking…", () => edited("earlier-guess", { text, reply }), (arrived) => {
    $("earlier-cards").value = "";
    update({ ...arrived, selected: [] });
  });
}

export function changeEarlier(change) {
  const next = () => ({ link: { ...state.link, board: { ...state.link.board, ...change } } });
  return go("Checking…", next, (arrived) => update({ ...arrived, selected: [] }));
}
