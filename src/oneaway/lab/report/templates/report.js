"use strict";
const byId = (id) => document.getElementById(id);
const { runs, pairs, puzzles } = JSON.parse(byId("data").textContent);
const ABSENT = "9";
const MOST_PAIRS_AT_ONCE = 200;
const LONGEST_WORD = 30;

// Strings become text nodes, so no card or name is ever read as markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

// A phone shows no heading row, so each cell carries its own.
function labelCells(table) {
  const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
  for (const cell of table.querySelectorAll("td")) {
    if (headings[cell.cellIndex]) cell.dataset.heading = headings[cell.cellIndex];
    if (cell.textContent === "–") cell.className = "wide";
  }
}

// Pairs

const signed = (value) => (value < 0 ? "" : "+") + value.toFixed(3);

function pairRow([a, b, n, difference, low, high, p, significant]) {
  const relation = significant ? element("b", "better", "is better than") : "is not shown to differ from";
  const figures = [signed(difference), low === null ? "–" : `${signed(low)} to ${signed(high)}`, p, n];
  const verdict = element("th", "", `${runs[a].name} `, element("i", "", relation), ` ${runs[b].name}`);
  return element("tr", "", verdict, ...figures.map((figure) => element("td", "", figure)));
}

function showPairs() {
  const name = byId("pair-run").value;
  const wanted = pairs.filter(([a, b]) => !name || runs[a].name === name || runs[b].name === name);
  byId("pair-rows").replaceChildren(...wanted.map(pairRow));
  labelCells(byId("pair-rows").parentElement);
}

// Puzzles

function groupRow(puzzle, positions, caption) {
  const cards = positions.map((position) => {
    const [, texts, level] = puzzle.groups[position >> 2];
    const text = texts[position % 4];
    const long = text.split(" ").some((word) => word.length > LONGEST_WORD) ? " long" : "";
    return element("span", `card level-${level ?? position >> 2}${long}`, text);
  });
  return element("div", "group", element("div", "cards", ...cards), element("div", "caption", caption));
}

function attempt(run, number) {
  const heading = element("h3", "", `${run.name}: ${run.found[number]} of 4`);
  if (!run.predictions[number]) return element("div", "board", heading, element("div", "caption", "Only the score was published."));
  const [grouping, percentages, ...rest] = run.predictions[number].split("|");
  if (!grouping) return element("div", "board", heading, element("div", "caption", "Its answer had no valid group."));
  const themes = rest.join("|").split("\n");
  const rows = grouping.split(" ").map((digits, n) => {
    const positions = [...digits].map((digit) => parseInt(digit, 16)).sort((x, y) => x - y);
    const right = positions[0] >> 2 === positions[3] >> 2;
    const percentage = percentages.split(" ")[n];
    const caption = [right ? "✓" : "✗", percentage && `${percentage}%`, themes[n]].filter(Boolean).join(" ");
    return groupRow(puzzles[number], positions, caption);
  });
  return element("div", "board", heading, ...rows);
}

function answer(puzzle) {
  const rows = puzzle.groups.map(([title], n) => groupRow(puzzle, [0, 1, 2, 3].map((card) => 4 * n + card), title));
  const unlevelled = puzzle.groups[0][2] === null ? " (the colours are not levels)" : "";
  return element("div", "board", element("h3", "", `The answer for ${puzzle.date ?? puzzle.id}${unlevelled}`), ...rows);
}

// Without case, accents or curly quotes.
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[‘’]/g, "'").toLowerCase();

// Whether a text has every word that was typed. A number is never cut, so 0-shot is not in 10-shot.
function matcher(typed) {
  const escaped = fold(typed).split(/[\s,]+/).filter(Boolean).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const patterns = escaped.map((word) => new RegExp(`(?:(?!\\d)|(?<!\\d)(?<!\\d\\.))${word}(?:(?<!\\d)|(?!\\d))`));
  return (folded) => patterns.every((pattern) => pattern.test(folded));
}

const longDate = new Intl.DateTimeFormat("en", { dateStyle: "long", timeZone: "UTC" });

function searchable(puzzle) {
  const dates = puzzle.date ? [puzzle.date, longDate.format(new Date(puzzle.date))] : [];
  return (puzzle.text ??= fold([...dates, ...puzzle.groups.flatMap(([title, cards]) => [title, ...cards])].join(" ")));
}

function chosenRuns() {
  const [name, named] = [byId("run").value, matcher(byId("run-filter").value)];
  return runs.filter((run) => (!name || run.name === name) && named(fold(run.name)));
}

// The chosen runs that have the puzzle: with "missed only", those that got it wrong.
const attemptsAt = (number, chosen, missedOnly) => chosen.filter(({ found }) => found[number] !== ABSENT && !(missedOnly && found[number] === "4"));

function listEntry(number, chosen) {
  const { date, id, groups } = puzzles[number];
  const found = attemptsAt(number, chosen, false).map((run) => Number(run.found[number]));
  const score = found.length > 1 ? `mean ${(found.reduce((a, b) => a + b) / found.length).toFixed(1)}` : found[0];
  return new Option(`${date ?? id} · ${score} of 4 · ${groups.map(([, cards]) => cards[0]).join(", ")}`, id);
}

function whyNothing(chosen, missedOnly) {
  if (!chosen.length) return "No run has that name.";
  if (byId("search").value.trim()) return `No ${missedOnly ? "missed " : ""}puzzle matches that search.`;
  return "No puzzle was missed.";
}

function showPuzzles(id) {
  const [chosen, missedOnly, matches] = [chosenRuns(), byId("missed").checked, matcher(byId("search").value)];
  const listed = [...puzzles.keys()].filter((n) => attemptsAt(n, chosen, missedOnly).length && matches(searchable(puzzles[n])));
  const place = Math.max(0, listed.findIndex((n) => puzzles[n].id === id));
  const shown = listed.slice(place, place + 1);
  byId("puzzle").replaceChildren(...listed.map((number) => listEntry(number, chosen)));
  byId("puzzle").selectedIndex = place;
  for (const control of ["previous", "puzzle", "next"]) byId(control).disabled = !listed.length;
  byId("matches").textContent = listed.length ? `Puzzle ${place + 1} of ${listed.length}.` : whyNothing(chosen, missedOnly);
  byId("answer").replaceChildren(...shown.map((number) => answer(puzzles[number])));
  byId("attempts").replaceChildren(...shown.flatMap((n) => attemptsAt(n, chosen, missedOnly).map((run) => attempt(run, n))));
}

// The address holds the view. A control only changes the address, and everything is drawn from that.

const CONTROLS = ["pair-run", "run", "run-filter", "search", "missed", "puzzle"].map(byId).filter(Boolean);

function currentView() {
  const hash = location.hash.slice(1);
  return new URLSearchParams(/^\w+$/.test(hash) ? { at: hash } : hash);
}

function draw() {
  const view = currentView();
  for (const control of CONTROLS) {
    const value = view.get(control.id) ?? "";
    if (control.type === "checkbox") control.checked = Boolean(value);
    else if (control.value !== value) control.value = value;
    if (control.selectedIndex < 0) control.selectedIndex = 0;
  }
  if (byId("pair-run")) showPairs();
  showPuzzles(view.get("puzzle"));
}

function go(changes, typing = false) {
  const view = currentView();
  for (const [name, value] of Object.entries(changes)) value ? view.set(name, value) : view.delete(name);
  history[typing ? "replaceState" : "pushState"](null, "", `#${view}`);
  draw();
}

const scrollToSection = () => byId(currentView().get("at"))?.scrollIntoView();

function step(by) {
  const { options, selectedIndex } = byId("puzzle");
  go({ at: "browser", puzzle: options[(selectedIndex + by + options.length) % options.length].value });
}

const runOptions = (list) => list.map(({ name }) => new Option(name, name));
const paired = new Set(pairs.flatMap(([a, b]) => [a, b]));
const allPairs = pairs.length > MOST_PAIRS_AT_ONCE ? [] : [new Option("all runs", "")];
byId("pair-run")?.append(...allPairs, ...runOptions(runs.filter((_, n) => paired.has(n))));
byId("run").append(new Option("all runs", ""), ...runOptions(runs));
for (const control of CONTROLS) {
  const value = () => (control.type === "checkbox" ? control.checked && "1" : control.value);
  const isText = control.type === "search";
  control.addEventListener(isText ? "input" : "change", () => go({ at: control.closest("section").id, [control.id]: value() }, isText));
}
for (const link of document.querySelectorAll("nav a")) {
  link.onclick = (event) => {
    event.preventDefault();
    go({ at: link.hash.slice(1) });
    scrollToSection();
  };
}
byId("previous").onclick = () => step(-1);
byId("next").onclick = () => step(1);
document.querySelectorAll("table").forEach(labelCells);
addEventListener("hashchange", draw);
addEventListener("pageshow", draw);
draw();
scrollToSection();
