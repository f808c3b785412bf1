// Starts the page: joins its controls and events to the actions, and the state to the drawing.

import * as act from "./actions.js";
import { python } from "./backend.js";
import { CONTROLS, DOUBLE_TAP_MS, DRAWN_BUTTONS, press } from "./controls.js";
import { $ } from "./dom.js";
import { draw, drawFixedParts } from "./draw.js";
import { keepOffline } from "./offline.js";
import { lastAddress } from "./saved.js";
import { drawWith, prefer, state, update } from "./state.js";

async function attempt(action) {
  if (state.error) update({ error: null });
  try {
    await action();
  } catch (error) {
    update({ error: error.message });
  }
}

function on(target, type, action) {
  (typeof target === "string" ? $(target) : target).addEventListener(type, (event) => {
    if (type === "submit") event.preventDefault();
    attempt(() => action(event));
  });
}

drawFixedParts();
drawWith(draw);

// If a tap opens a board or closes a dialog, the second of a double tap must not land on a spoiler.
let lastTap;
document.addEventListener(
  "click",
  (tap) => {
    const inOnePlace = tap.detail && lastTap && Math.hypot(tap.x - lastTap.x, tap.y - lastTap.y) < 16;
    const strayed = inOnePlace && tap.target !== lastTap.target && tap.timeStamp - lastTap.timeStamp < DOUBLE_TAP_MS;
    if (strayed && tap.target.closest("#asks")) tap.stopPropagation();
    lastTap = { x: tap.x, y: tap.y, target: tap.target, timeStamp: tap.timeStamp };
  },
  { capture: true },
);

for (const id of Object.keys(CONTROLS)) on(id, "click", () => press(id));
document.addEventListener("click", ({ target: { dataset } }) => {
  if (dataset.does) attempt(() => DRAWN_BUTTONS[dataset.does](...JSON.parse(dataset.with)));
  if ("closes" in dataset) update({ dialog: null, error: null });
});
document.addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, altKey, repeat } = event;
  if (key === "Escape" && state.error) update({ error: null });
  const id = Object.keys(CONTROLS).find((name) => key && CONTROLS[name].key === key.toLowerCase());
  if (!id || !target.closest("#game, #side") || ctrlKey || metaKey || altKey || repeat) return;
  event.preventDefault();
  attempt(() => press(id, true));
});

// Choosing a board

for (const radio of document.getElementsByName("mode")) on(radio, "change", () => prefer({ mode: radio.value }));
$("typed").addEventListener("input", () => prefer({ typed: $("typed").value }));
on("example", "change", () => prefer({ example: Number($("example").value) }));
on("typed-form", "submit", () => act.startTyped($("typed").value));
on("date-form", "submit", () => act.startDay($("date").value));
on("example-form", "submit", () => act.startExample(state.preferences.example));
on("choice-form", "submit", () => act.startChoice(Number($("choice").value) + 1));
on("resume", "click", () => location.assign(lastAddress()));
on(window, "popstate", act.followAddress);

for (const id of ["file", "picture"]) {
  on(id, "change", ({ target }) => {
    const [file] = target.files;
    target.value = "";
    return file && act.startFile(file);
  });
}

function openFileFrom(event, { files: [file], types }) {
  // Cells copied from a spreadsheet come as both text and a picture.
  if (!file || (event.type === "paste" && types.includes("text/plain") && event.target.matches("textarea, input"))) {
    return;
  }
  event.preventDefault();
  attempt(() => act.startFile(file));
}

document.addEventListener("paste", (event) => openFileFrom(event, event.clipboardData));
document.addEventListener("drop", (event) => openFileFrom(event, event.dataTransfer));
document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
// The reader starts while the player is still picking the picture.
$("open-picture").addEventListener("click", () => act.reader.start());

// Playing

on("blind", "change", () => act.setBlind($("blind").checked));
on("edit-card", "change", () => ($("spelling").value = $("edit-card").value));
on("edit-form", "submit", () => act.respell($("edit-card").value, $("spelling").value.trim()));
on("earlier-form", "submit", () => act.addEarlierGuess($("earlier-cards").value, $("earlier-reply").value));
on("earlier-mistakes", "change", ({ target: { value } }) =>
  act.changeEarlier({ earlier_mistakes: value ? Number(value) : null }),
);
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("close", () => state.dialog === dialog.id && !dialog.open && update({ dialog: null }));
}

act.reader.onNews = update;
if (python) {
  python.onNews = (news) => (news.idle ? keepOffline() : update(news));
  python.start();
}
attempt(act.followAddress);
