// The page's one state. It changes only through `update`, and everything on screen is drawn from it.

import { saveGame, savePreferences, savedPreferences } from "./saved.js";

/** What the player has done to a board, apart from guessing. */
export const NO_MARKS = {
  order: [], // the cards as dragged or shuffled
  pencil: {}, // card -> its colours
  hintsSeen: [], // as the advice view gives them
  blind: false,
  notes: [], // what was left out when the board was read
  doubtful: [], // cards that a screenshot left in doubt
};

export const state = {
  preferences: { mode: "assist", theme: null, example: 1, typed: "", ...savedPreferences() },
  toCheck: null, // a sentence about the typed cards
  choices: null, // {request, names} of a file with several puzzles
  checked: null, // the check view of the typed puzzle

  link: null, // {mode, board, guesses}, or null while choosing a board
  game: null, // the game view of `link`
  marks: NO_MARKS,
  selected: [],
  advice: null, // the latest advice view, with the `link` that it is about
  solverGame: null, // likewise
  review: null, // likewise

  dialog: null, // the id of the open one
  waiting: {}, // lane -> {label}, for each task under way
  resting: null, // the control that was pressed a moment ago
  loading: null, // {label, share} of a download that tasks may be waiting for
  offline: null, // how much of the static site this device has saved, from 0 to 1
  error: null,
  status: null,
};

let draw = () => {};
export const drawWith = (drawing) => (draw = drawing);

export function update(changes) {
  Object.assign(state, changes);
  if (changes.preferences) savePreferences(state.preferences);
  if (state.link && !state.game.blank && (changes.link || changes.marks)) saveGame(state);
  draw(state);
}

export const prefer = (changes) => update({ preferences: { ...state.preferences, ...changes } });
export const mark = (changes) => update({ marks: { ...state.marks, ...changes } });

/**
 * Waits for `work`, and gives its result to `commit`. Only `commit` may change the state, so a task that fails
 * changes nothing. A newer task in the same lane replaces this one, whose result is then dropped.
 */
export async function task(lane, label, work, commit) {
  const mine = { label };
  update({ waiting: { ...state.waiting, [lane]: mine } });
  const outcome = await Promise.resolve().then(work).then((result) => ({ result }), (error) => ({ error }));
  if (state.waiting[lane] !== mine) return;
  state.waiting = { ...state.waiting, [lane]: null };
  if (outcome.error) update({ error: outcome.error.message, ...(state.game?.blank && { link: null }) });
  else commit(outcome.result);
}
