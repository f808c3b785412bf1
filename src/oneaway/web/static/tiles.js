// The grid of cards: taps, drags, arrow keys, and type that fits.

import { element } from "./dom.js";
import settings from "./settings.js";

const COLUMNS = settings.groupSize;
const DRAG_PIXELS = 10;
const LARGEST_TYPE = 18;
const SMALLEST_TYPE = 12;
// Type is narrowed by these factors before a word is broken, as narrow letters are easier to read than tiny ones.
const NARROWINGS = [0.9, 0.8, 0.7, 0.62];

export class Tiles {
  #grid;
  #onSwap;
  #playable = false;

  constructor(grid, { onTap, onSwap }) {
    this.#grid = grid;
    this.#onSwap = onSwap;
    // A pointer's taps are told from its drags in `#follow`; this is for the keyboard and screen readers.
    let dragged = false;
    grid.addEventListener("click", ({ target, detail }) => {
      const tile = target.closest(".tile");
      if (tile && this.#playable && !(dragged && detail)) onTap(tile.dataset.card);
    });
    grid.addEventListener("pointerdown", (event) => {
      dragged = false;
      this.#follow(event, () => (dragged = true));
    });
    grid.addEventListener("keydown", (event) => this.#step(event));
    // One Tab stop for the whole grid: the tile that last had focus.
    grid.addEventListener("focusin", ({ target }) => this.#makeTabStop(target));
    new ResizeObserver(() => this.#all.forEach(fit)).observe(grid);
  }

  get #all() {
    return [...this.#grid.children];
  }

  draw(cards, { selected, playable, pencil, doubtful }) {
    this.#playable = playable;
    const focused = this.#all.find((tile) => tile === document.activeElement);
    const old = new Map(this.#all.map((tile) => [tile.dataset.card, tile]));
    const tiles = cards.map((card) => old.get(card) ?? newTile(card));
    if (tiles.length !== old.size || tiles.some((tile, at) => tile !== this.#grid.children[at])) {
      this.#grid.replaceChildren(...tiles);
      tiles.filter((tile) => !old.has(tile.dataset.card)).forEach(fit);
      focused?.focus({ preventScroll: true });
    }
    for (const tile of tiles) {
      const { card } = tile.dataset;
      const colours = pencil.get(card) ?? [];
      const remarks = [colours.length && `pencilled ${colours.join(" and ")}`, doubtful.includes(card) && "check its spelling"];
      tile.ariaPressed = String(selected.includes(card));
      tile.ariaDisabled = String(!playable);
      tile.title = remarks.filter(Boolean).join(", ") || card;
      tile.dataset.pencil = colours.map((colour) => colour[0].toUpperCase()).join("");
      tile.style.setProperty("--stripes", stripes(colours));
      tile.classList.toggle("doubtful", doubtful.includes(card));
    }
    this.#makeTabStop(tiles.find((tile) => tile.getAttribute("tabindex") === "0") ?? tiles[0]);
  }

  #makeTabStop(stop) {
    for (const tile of this.#all) tile.tabIndex = tile === stop ? 0 : -1;
  }

  /** Arrows move the focus or, with Shift, the card. */
  #step(event) {
    const tiles = this.#all;
    const at = tiles.indexOf(event.target);
    const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -COLUMNS, ArrowDown: COLUMNS };
    const step = { ...steps, Home: -at, End: tiles.length - 1 - at }[event.key];
    if (step === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    const other = tiles[at + step];
    if (other && event.shiftKey && this.#playable) this.#onSwap(event.target.dataset.card, other.dataset.card);
    else other?.focus();
  }

  /** Drags the pressed tile, and swaps it with the one that it is dropped on. */
  #follow(start, onDrag) {
    const tile = start.target.closest(".tile");
    if (!tile || !this.#playable || !start.isPrimary || start.button) return;
    const listening = new AbortController();
    const listen = (type, handler) =>
      addEventListener(type, (event) => event.pointerId === start.pointerId && handler(event), listening);
    let under;
    listen("pointermove", ({ clientX, clientY }) => {
      const [x, y] = [clientX - start.clientX, clientY - start.clientY];
      if (!tile.matches(".dragged") && Math.hypot(x, y) < DRAG_PIXELS) return;
      tile.classList.add("dragged");
      tile.style.translate = `${x}px ${y}px`;
      under?.classList.remove("under");
      under = document.elementsFromPoint(clientX, clientY).find((other) => other !== tile && other.matches(".tile"));
      under?.classList.add("under");
      if (under) onDrag(); // a finger that only slips within its tile still taps it
    });
    const end = ({ type }) => {
      listening.abort();
      tile.classList.remove("dragged");
      tile.style.translate = "";
      under?.classList.remove("under");
      if (under && type === "pointerup") this.#onSwap(tile.dataset.card, under.dataset.card);
    };
    listen("pointerup", end);
    listen("pointercancel", end);
  }
}

const newTile = (card) => element("button", { class: "tile", "data-card": card }, element("span", { dir: "auto" }, card));

function stripes(colours) {
  const stripe = (colour, at) =>
    `var(--shade-${settings.colours.indexOf(colour)}) ${(100 * at) / colours.length}% ${(100 * (at + 1)) / colours.length}%`;
  return colours.length ? `linear-gradient(90deg, ${colours.map(stripe)})` : "none";
}

/** The largest type at which the card fits. Words break only when even narrow type is too wide. */
function fit(tile) {
  const text = tile.firstChild;
  const [width, height] = [tile.clientWidth - 6, tile.clientHeight - 4];
  if (width <= 0) return;
  const fits = (size, narrowing, broken = false) => {
    text.className = broken ? "broken" : "";
    Object.assign(text.style, { fontSize: `${size}px`, width: `${Math.floor(width / narrowing)}px`, scale: `${narrowing} 1` });
    return text.scrollWidth <= text.clientWidth && text.offsetHeight <= height;
  };
  for (let size = Math.min(LARGEST_TYPE, Math.round(width / 5.2)); size >= SMALLEST_TYPE; size--) {
    if (fits(size, 1) || (size > SMALLEST_TYPE && fits(size, NARROWINGS[0]))) return;
  }
  NARROWINGS.some((narrowing) => fits(SMALLEST_TYPE, narrowing)) ||
    NARROWINGS.some((narrowing) => fits(SMALLEST_TYPE, narrowing, true));
}
