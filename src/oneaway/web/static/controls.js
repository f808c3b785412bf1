// Every button: when it can be pressed, and what it does. `draw` and the keyboard both go by this table.

import * as act from "./actions.js";
import { $ } from "./dom.js";
import settings from "./settings.js";
import { mark, prefer, state, update } from "./state.js";

export const DOUBLE_TAP_MS = 450;

const settled = () => state.link && !state.game.blank && !state.waiting.position;
const inPlay = () => state.link && !state.game.over;
const fourSelected = () => settled() && inPlay() && state.selected.length === settings.groupSize;
const advisable = () => settled() && (act.assisting() ? !state.game.won : !state.game.over);
const hinting = (ask, can = () => true) => ({
  once: true,
  can: () => advisable() && !state.waiting.advice?.label && can(),
  press: () => act.askAdvice({ next_hint: true, ...ask() }),
});
const focusedCard = () => document.activeElement.closest(".tile")?.dataset.card;

export function isDark() {
  const { theme } = state.preferences;
  return theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
}

export function openEditor(card) {
  update({ dialog: "edit-dialog" });
  $("edit-card").value = $("spelling").value = card ?? act.allCards()[0];
  $("spelling").select();
}

// `once` marks a control for which a double tap must count as one. A `key` works while the game has the focus.
export const CONTROLS = {
  "new-board": { press: act.newBoard },
  "copy-link": { press: () => act.copyText(location.href, "Link") },
  theme: { press: () => prefer({ theme: isDark() ? "light" : "dark" }) },
  dismiss: { press: () => update({ error: null }) },
  "open-picture": { press: () => $("picture").click() },
  "open-file": { press: () => $("file").click() },
  check: { press: act.checkTyped },
  "copy-puzzle": { press: () => act.copyText(act.puzzleAddress(), "Link") },

  ...Object.fromEntries(
    Object.keys(settings.replies).map((reply) => [
      `reply-${reply}`,
      { key: reply[0], can: fourSelected, press: () => act.guess(reply) },
    ]),
  ),
  submit: { key: "g", can: fourSelected, press: () => act.guess(null) },
  undo: { key: "u", once: true, can: () => settled() && state.link.guesses.length, press: act.undo },
  mistakes: { can: () => settled() && act.assisting(), press: () => update({ dialog: "earlier-dialog" }) },

  ...Object.fromEntries(
    settings.colours.map((colour, at) => [
      `pencil-${colour}`,
      {
        key: String(at + 1),
        can: inPlay,
        press: (byKey) => {
          const focused = byKey && !state.selected.length && focusedCard();
          act.pencil(colour, focused ? [focused] : state.selected);
        },
      },
    ]),
  ),
  shuffle: { can: inPlay, press: act.shuffle },
  deselect: { can: () => state.selected.length, press: () => update({ selected: [] }) },
  edit: {
    key: "e",
    can: () => settled() && (state.link.board.cards || state.link.board.answer),
    press: (byKey) => openEditor((byKey && focusedCard()) || (state.selected.at(-1) ?? state.marks.doubtful[0])),
  },

  hint: { key: "h", ...hinting(() => ({})) },
  "hint-another": hinting(() => ({ another: true }), () => state.game.remaining.length > settings.groupSize),
  "hint-card": hinting(() => ({ card: state.selected[0] }), () => state.selected.length === 1),
  ...Object.fromEntries(settings.colours.map((colour) => [`hint-${colour}`, hinting(() => ({ colour }))])),
  herrings: { can: advisable, press: () => act.askAdvice({ herrings: true }) },
  colours: { can: advisable, press: () => act.askAdvice({ show: ["colours"] }) },
  rate: { can: fourSelected, press: () => act.askAdvice({ rate: state.selected }) },
  odd: { can: () => advisable() && state.game.open_one_away, press: () => act.askAdvice({ odd: true }) },
  "next-guess": { can: () => settled() && inPlay(), press: () => act.askAdvice({ show: ["next_guess"] }) },
  groups: { can: advisable, press: () => act.askAdvice({ show: ["groups"] }) },
  "copy-result": {
    press: () => act.copyText([state.game.result.title, ...state.game.result.rows].join("\n"), "Result"),
  },
};

/** Buttons that are drawn with what they act on: `data-does` names one of these, and `data-with` its arguments. */
export const DRAWN_BUTTONS = {
  select: (cards) => {
    update({ selected: cards });
    act.focusCards();
  },
  edit: openEditor,
  respell: act.respell,
  confirm: () => mark({ doubtful: [] }),
  joinHalfWay: () => press("mistakes"),
  dropEarlier: (at) => act.changeEarlier({ earlier_guesses: state.link.board.earlier_guesses.toSpliced(at, 1) }),
};

export const canPress = (id) => Boolean(CONTROLS[id].can?.() ?? !CONTROLS[id].can);

export function press(id, byKey) {
  if (!canPress(id) || state.resting === id || $(id).closest("[hidden]")) return;
  if (CONTROLS[id].once) {
    update({ resting: id });
    setTimeout(() => state.resting === id && update({ resting: null }), DOUBLE_TAP_MS);
  }
  return CONTROLS[id].press(byKey);
}
