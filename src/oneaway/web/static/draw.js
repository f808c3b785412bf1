// Draws the state. Nothing else changes what is on screen, and nothing here changes a control's place.

import * as act from "./actions.js";
import { CONTROLS, canPress, isDark } from "./controls.js";
import { $, element, fill, options } from "./dom.js";
import { adviceBlocks, button, emojiGrid, groupBand, guessRow, reportParts } from "./panels.js";
import { lastAddress } from "./saved.js";
import settings from "./settings.js";
import { Tiles } from "./tiles.js";

const MODE_KEYS = { assist: "C, O and W mark the reply, and U undoes.", game: "G submits the guess." };

const tiles = new Tiles($("tiles"), { onTap: act.toggleCard, onSwap: act.swapCards });
const counted = (count) => [...Array(count).keys()];

function show(visible) {
  for (const [id, shown] of Object.entries(visible)) $(id).hidden = !shown;
}

/** The parts that come from Python's constants, and never change. */
export function drawFixedParts() {
  const replies = Object.entries(settings.replies);
  fill($("replies"), ...replies.map(([id, label]) => element("button", { id: `reply-${id}`, class: "primary" }, label)));
  const pencil = (colour, at) =>
    element("button", { id: `pencil-${colour}`, class: `shade-${at}`, "aria-label": `Pencil ${colour}` }, "✎");
  fill($("pencils"), ...settings.colours.map(pencil));
  const colourHint = (colour, at) => element("button", { id: `hint-${colour}`, class: `shade-${at}` }, `Hint for ${colour}`);
  fill($("colour-hints"), ...settings.colours.map(colourHint));
  const examples = counted(settings.examples).map((at) => at + 1);
  fill($("example"), ...options(examples.map((number) => `Example ${number}`), examples));
  const mistakes = counted(settings.mistakesAllowed).map(String);
  fill($("earlier-mistakes"), ...options(["Not given", ...mistakes], ["", ...mistakes]));
  fill($("earlier-reply"), ...options(Object.values(settings.replies), Object.keys(settings.replies)));
  $("earlier-reply").selectedIndex = replies.length - 1;
  const now = new Date(); // the player's own date, which may differ from the server's
  $("date").valueAsNumber = Date.UTC(now.getFullYear(), now.getMonth(), now.getDate());
  if (settings.site) Object.assign($("about"), { href: settings.site.licences, textContent: "Licences" });
}

export function draw(state) {
  const { link, preferences } = state;
  if (preferences.theme) document.documentElement.dataset.theme = preferences.theme;
  $("theme").ariaPressed = String(isDark());
  document.body.classList.toggle("playing", Boolean(link));
  show({ setup: !link, game: link, side: link, "copy-link": link, "new-board": link });
  if (link) drawGame(state);
  else drawSetup(state);
  // Not `disabled`, which would drop the keyboard's focus.
  for (const id of Object.keys(CONTROLS)) {
    $(id).classList.toggle("off", !canPress(id));
    $(id).ariaDisabled = String(!canPress(id) || state.resting === id);
  }
  drawDialogs(state);
  drawMessages(state);
}

function drawSetup({ preferences: { mode, typed, example }, toCheck, offline }) {
  for (const radio of document.getElementsByName("mode")) radio.checked = radio.value === mode;
  if ($("typed").value !== typed) $("typed").value = typed;
  if ($("example").value !== String(example)) $("example").value = example;
  $("typed").rows = toCheck ? 8 : 4;
  fill($("to-check"), toCheck);
  show({ resume: lastAddress() });
  const saving = offline === 1 ? "Saved: this page now works offline." : `Saving for offline use: ${Math.floor(100 * offline)}%`;
  fill($("offline"), settings.site && "Nothing that you enter leaves this device. ", offline !== null && saving);
}

function drawGame(state) {
  const { link, game, marks, selected, solverGame, review } = state;
  const assisting = act.assisting();
  const missed = assisting ? [] : game.missed;
  fill($("name"), game.name);
  const most = game.mistakes_known ? "" : "up to ";
  fill($("mistakes-text"), !game.blank && `Mistakes left: ${most}${game.mistakes_left}`);
  const dot = (at) => element("i", { class: at < game.mistakes_left ? "left" : "" });
  fill($("dots"), ...counted(settings.mistakesAllowed).map(dot));
  fill($("found"), ...game.found.map((group) => groupBand(group)), ...missed.map((group) => groupBand(group, true)));
  const misspelt = Object.keys(state.advice?.spelling?.near_spellings ?? {});
  tiles.draw(missed.length ? [] : act.arranged(state), {
    selected,
    playable: !game.over,
    pencil: new Map(Object.entries(marks.pencil)),
    doubtful: [...marks.doubtful, ...misspelt],
  });
  fill($("mode-keys"), MODE_KEYS[link.mode]);

  const hint = state.advice?.hints?.hint;
  fill($("hint"), hint && hint.level < settings.lastHint ? "Next hint" : "Hint");
  $("said").ariaBusy = String(Boolean(state.waiting.advice || state.waiting.position));
  fill($("said"), ...adviceBlocks(state));
  fill($("guesses"), ...game.history.map((guess) => guessRow(guess)));
  $("blind").checked = marks.blind;
  fill($("summary"), game.result?.summary);
  fill(
    $("grids"),
    game.result?.rows.length && emojiGrid("Your game", game.result.rows),
    solverGame?.link === link && emojiGrid(solverGame.summary, solverGame.rows),
  );
  fill($("review"), ...(review?.link === link ? reportParts(review.report) : []));
  show({
    replies: assisting,
    undo: assisting,
    submit: !assisting,
    result: game.over,
    "copy-result": game.result?.rows.length,
    "more-hints": !game.blank && !game.over,
    "blind-label": game.known && !game.over,
  });
}

function drawDialogs({ dialog, choices, checked, link, game, waiting }) {
  if (dialog === "choice-dialog" && !$(dialog).open) $("choice").replaceChildren(...options(choices.names));
  if (dialog === "edit-dialog") fill($("edit-card"), ...options(act.allCards(), act.allCards()));
  if (dialog === "check-dialog") {
    fill($("findings"), ...checked.notes.map((note) => element("p", {}, note)), ...reportParts(checked.check.report));
    $("play-puzzle").href = act.puzzleAddress();
  }
  if (dialog === "earlier-dialog") {
    if (!waiting.position) $("earlier-mistakes").value = link.board.earlier_mistakes ?? "";
    const row = (guess, at) => guessRow(guess, button("Remove", "dropEarlier", at));
    fill($("earlier-guesses"), ...game.history.filter(({ earlier }) => earlier).map(row));
  }
  for (const one of document.querySelectorAll("dialog")) {
    if (one.id !== dialog) one.close();
    else if (!one.open) one.showModal();
  }
}

function drawMessages({ error, dialog, waiting, loading, status }) {
  show({ failure: error && !dialog });
  fill($("error"), !dialog && error);
  for (const one of document.querySelectorAll("dialog")) fill(one.querySelector(".problem"), one.id === dialog && error);
  const tasks = Object.values(waiting).filter(Boolean);
  const label = tasks.find((one) => one.label)?.label;
  fill($("status"), loading?.label ?? status ?? label);
  // A task's label fades in late, so that a quick one shows nothing.
  $("working").className = loading || status ? "shown" : label ? "slow" : "";
  show({ progress: loading || (label && !status) });
  if (loading?.share < 1) $("progress").value = loading.share;
  else $("progress").removeAttribute("value");
}
