// Turns the views' responses into elements.

import { element } from "./dom.js";
import settings from "./settings.js";

const MARKS = { correct: "✓", one_away: "≈", wrong: "✗" };
const INSTRUCTIONS = {
  assist: "Tap the four cards you guessed, then mark the game’s reply.",
  game: "Find four groups of four.",
};

/** A button that runs one of controls.js's `DRAWN_BUTTONS` with these values. */
export const button = (label, does, ...values) =>
  element("button", { type: "button", "data-does": does, "data-with": JSON.stringify(values) }, label);

const paragraph = (id, text) => element("p", { id }, text);

export function groupBand({ text, title, colour, shade }, missed) {
  const remark = [colour, missed && "missed"].filter(Boolean).join(", ");
  return element(
    "li",
    { class: `shade-${shade}` },
    element("b", {}, title || "SOLVED"),
    element("span", {}, text),
    remark && element("small", {}, remark),
  );
}

export function guessRow({ text, reply }, control) {
  const mark = element("span", { "aria-hidden": "true" }, `${MARKS[reply]} `);
  return element("li", {}, element("b", {}, mark, settings.replies[reply]), element("span", {}, text), control);
}

export function emojiGrid(caption, rows) {
  const colour = (square) => settings.colours[settings.squares.indexOf(square)];
  const label = rows.map((row) => [...row].map(colour).join(" ")).join("; ");
  const squares = element("div", { role: "img", "aria-label": label || "No guesses" }, rows.join("\n"));
  return element("figure", {}, element("figcaption", {}, caption), squares);
}

export const reportParts = (sections) =>
  sections.flatMap(({ heading, lines }) => [element("h3", {}, heading), ...lines.map((line) => element("p", {}, line))]);

/** The advice panel from top to bottom. What was asked for last comes first, so that nothing needs scrolling to. */
export function adviceBlocks({ link, game, marks, selected, advice, waiting }) {
  // Advice is about one position. While the next is fetched, only what stays on show is kept.
  const current = advice?.link === link ? advice : {};
  const standing = waiting.advice && !game.over ? (advice ?? {}) : current;
  const rated = current.rating?.words.every((card) => selected.includes(card));
  const fresh = !game.blank && !game.over && !link.guesses.length;
  return [
    rated && paragraph("rating", current.rating.text),
    ...(current.odd_cards ?? []).map(({ text }) => element("p", {}, text)),
    current.red_herrings && element("div", { id: "traps" }, ...current.red_herrings.lines.map((line) => element("p", {}, line))),
    current.difficulty && paragraph("difficulty", current.difficulty.text),
    current.groups?.some(({ colour }) => colour) && paragraph("colour-note", "The colours are the solver’s guesses."),
    current.next_guess && suggestionBlock(current.next_guess),
    current.groups && element("ol", { class: "listing", "aria-label": "Solver’s groups" }, ...current.groups.map(groupRow)),
    standing.hints?.hint && hintBlock(standing.hints.hint),
    standing.hints?.note && paragraph("hint-note", standing.hints.note),
    fresh && marks.notes.length && element("div", { id: "notes" }, ...marks.notes.map((note) => element("p", {}, note))),
    !game.over && marks.doubtful.length && doubtBlock(marks.doubtful),
    standing.spelling && spellingBlock(standing.spelling),
    !game.blank && !game.over && !game.mistakes_known && halfWayBlock(),
    fresh && paragraph("instruction", `${INSTRUCTIONS[link.mode]} To think it over, drag cards or pencil them in.`),
    standing.outlook && paragraph("outlook", standing.outlook),
  ];
}

function hintBlock({ about, steps, level, reasons }) {
  const why = reasons.filter(Boolean).join("; ");
  const newestFirst = steps.toReversed().map((step) => element("li", {}, step));
  const list = element("ol", { class: "steps", reversed: "", start: level }, ...newestFirst);
  return element("div", { id: "hints" }, list, why && element("p", {}, why), element("p", { class: "note" }, about));
}

function suggestionBlock({ words, text, chance }) {
  if (!words.length) return element("p", {}, "The solver has no guess that the rules allow.");
  const cards = element("b", { id: "suggestion" }, text);
  const sentence = element("p", {}, "Try ", cards, chance && ` (${chance} likely)`);
  return element("div", {}, sentence, button("Select these", "select", words));
}

function groupRow({ text, chance, theme, evidence, colour }) {
  const guessed = colour && element("mark", { class: `shade-${settings.colours.indexOf(colour)}` }, `${colour}?`);
  const remarks = [theme, ...evidence].map((line) => line && element("i", {}, line));
  return element("li", {}, element("b", {}, chance), element("span", {}, text, " ", guessed, ...remarks));
}

function doubtBlock(cards) {
  const sentence = element("p", {}, "These cards may have been misread. Check them against your game.");
  const edits = cards.map((card) => button(`Edit ${card}`, "edit", card));
  return element("div", { id: "doubts", class: "check" }, sentence, ...edits, button("They’re right", "confirm"));
}

function spellingBlock({ text, near_spellings: near }) {
  const changes = Object.entries(near).map(([card, spelling]) => button(`Change to ${spelling}`, "respell", card, spelling));
  return element("div", { id: "unknown", class: "check" }, element("p", {}, text), ...changes);
}

function halfWayBlock() {
  return element("div", {}, element("p", {}, "Joining half-way?"), button("Add earlier mistakes and guesses", "joinHalfWay"));
}
