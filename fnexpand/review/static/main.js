// The page: which view and record it shows, and what keys and clicks do.

import { locate, located } from "./address.js";
import * as drafts from "./drafts.js";
import { keepPlace, released, sentenceStep } from "./elements/sentences.js";
import { List } from "./list.js";
import { $, acts, button, counted, fold, h, number } from "./parts.js";
import * as proposals from "./proposals.js";
import { forgetUndos, report, saveEdit, undoEdit } from "./saving.js";
import { loadFrames, refresh } from "./session.js";

const POLL_MS = 3000;
const DOUBLE_CLICK_MS = 250;
const MOVES = { j: 1, k: -1, ArrowDown: 1, ArrowUp: -1, PageDown: 15, PageUp: -15, End: Infinity, Home: -Infinity };

const views = { proposals, drafts };
const filters = $("#filters");
const chosenFilters = () => Object.fromEntries(new FormData(filters));
const NO_FILTERS = (filters.reset(), chosenFilters());
const lastSeen = {};
let view = proposals;

const list = new List($("#list"), (id) => (view.records().has(id) ? view.cells(view.records().get(id)) : []));

// Steps run one after another, so each of several quick keys acts on the record that the one
// before it led to. When a step fails, those behind it were meant for other records, and are dropped.
let queue = Promise.resolve();
let failures = 0;
function run(step) {
  const failuresBefore = failures;
  queue = queue.then(async () => {
    try {
      if (failures === failuresBefore) await step();
    } catch (error) {
      failures += 1;
      $("#problem").textContent = error.message;
      if (error.status === 403) forgetUndos(); // Another server has taken the port.
    }
  });
  return queue;
}

/** List what the filters let through, the best matches first, and also `kept`: a row stays when it is decided on. */
function filter(kept = []) {
  const wanted = chosenFilters();
  const [search, staying] = [fold(wanted.search), new Set(kept)];
  list.ids = [...view.records().values()]
    .filter((record) => staying.has(record.id) || (["any", record.decision].includes(wanted.decision) && view.matches(record, wanted)))
    .map((record) => ({ id: record.id, rank: search ? view.rank(record, search) : 0, weight: view.weight(record, wanted) }))
    .filter(({ id, rank }) => rank >= 0 || staying.has(id))
    .sort((a, b) => a.rank - b.rank || b.weight - a.weight)
    .map(({ id }) => id);
}

/** `how` is as for `locate`. With "still", the list stays where it has been scrolled to. */
async function show(id = list.selected, how = "") {
  if (!list.ids.includes(id)) id = list.ids[0];
  const { body, actions } = id === undefined ? nothing() : await view.detail(id, page);
  await released();
  if (id !== list.selected) {
    // In a narrow window it is the page that scrolls.
    $("#detail").scrollTop = 0;
    scrollTo({ top: Math.min(scrollY, $("#detail").offsetTop) });
  }
  const restore = id === list.selected && keepPlace();
  $("#detail").replaceChildren(...body.filter(Boolean));
  if (restore) restore();
  $("#actions").replaceChildren(...actions.filter(Boolean));
  list.select(id, how !== "still");
  summarise();
  const set = Object.entries(chosenFilters()).filter(([name, value]) => value !== NO_FILTERS[name]);
  lastSeen[view.name] = { view: view.name, id, filters: Object.fromEntries(set) };
  locate(lastSeen[view.name], how);
  if (document.activeElement === document.body) list.element.focus({ preventScroll: true });
}

function nothing() {
  const filtered = view.records().size > 0;
  const text = filtered ? `No ${view.noun} matches the search and filters.` : `This file has no ${view.noun}s.`;
  const reset = () => (filters.reset(), filter(), show());
  return {
    body: [h("div.nothing", h("p.quiet", text), filtered && button("Show all", "", reset))],
    actions: [view === drafts && button("New frame", "n", () => drafts.create(page))],
  };
}

function summarise() {
  const all = [...view.records().values()];
  const decided = all.filter(({ decision }) => decision).length;
  $("#progress span").textContent = `${number(decided)} of ${number(all.length)} decided`;
  $("#progress .bar").style.setProperty("--share", `${(100 * decided) / (all.length || 1)}%`);
  const [first, ...others] = view.columns;
  const listed = list.ids.length < all.length ? counted(list.ids.length, "result") : first;
  $("#columns").replaceChildren(...["", listed, ...others].map((text) => h("span", text)));
  for (const each of Object.values(views)) {
    $(`#show-${each.name} span`).textContent = number(each.records().size);
    $(`#show-${each.name}`).ariaCurrent = each === view ? "page" : null;
  }
}

async function go({ view: name, id, filters: set }, how) {
  view = name === "drafts" ? drafts : proposals;
  for (const key in NO_FILTERS) {
    const field = filters.elements[key];
    field.value = set?.[key] ?? NO_FILTERS[key];
    if (field.selectedIndex < 0) field.value = NO_FILTERS[key];
  }
  document.body.dataset.view = view.name;
  list.element.ariaLabel = `The ${view.noun}s`;
  filter([id]);
  await show(list.ids.includes(id) ? id : (list.ids.find((id) => !view.records().get(id).decision) ?? null), how);
}

const page = {
  run,

  open: (name, id = lastSeen[name]?.id) => go({ ...lastSeen[name], view: name, id }, "jump"),

  listed: () => list.ids.map((id) => view.records().get(id)),

  /** Save an edit, and only then show it, with the record `next`. */
  async change(message, action, fields, next = list.selected) {
    const reply = await saveEdit(action, fields, { message, view: view.name, id: list.selected });
    if (action === "create") filter(list.ids);
    list.ids = list.ids.filter((id) => view.records().has(id));
    await show(next, "step").finally(() => report({ message, notice: reply.notice }));
    return reply;
  },

  decide: (message, action, fields) => page.change(message, action, fields, list.beside(1)),
};

async function undo() {
  const { view: name, id, message, notice } = await undoEdit();
  await go({ ...lastSeen[name], view: name, id }, "step");
  report({ message: `Undone: ${message}`, notice });
}

function press(key) {
  if (key in MOVES) return show(list.beside(MOVES[key]), "step");
  if (key === "d") return page.open(view === drafts ? "proposals" : "drafts");
  if (key === "n") return drafts.create(page);
  const buttons = document.querySelectorAll(`[aria-keyshortcuts="${CSS.escape(key)}"]:enabled`);
  return [...buttons].find((button) => !button.closest("#tools") || view === proposals)?.action();
}

let asking = false; // from the key that opens a dialog until the dialog has the keyboard
addEventListener("keydown", (event) => {
  const { target } = event;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if ($("dialog[open]") || target.closest("dialog")) return void (asking = false);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("input, select") && (key === "Escape" || (target.matches("input") && ["Enter", "ArrowDown"].includes(key)))) {
    event.preventDefault();
    return list.element.focus();
  }
  const inSentence = !asking && sentenceStep(key, event);
  if (inSentence) {
    event.preventDefault();
    asking = key === "Enter";
    const done = run(inSentence);
    if (asking) done.then(() => (asking = false));
    return;
  }
  // The arrows belong to a menu or to the record, if that has the focus. Letters stay commands.
  const ownArrows = key.length > 1 && target.closest("#detail, select");
  if (target.matches("input") || ownArrows || !(key in MOVES || /^[\w/?]$/.test(key))) return;
  event.preventDefault();
  if (key === "/") return filters.elements.search.select();
  if (target.matches("select")) list.element.focus();
  // A held key only moves, and what is typed ahead of a dialog is not taken for commands.
  if (asking || (event.repeat && !(key in MOVES))) return;
  asking = /^[befmnsvw]$/.test(key);
  const done = run(() => press(key));
  if (asking) done.then(() => (asking = false));
});

let clickedAt = -Infinity;
addEventListener("click", ({ target, detail, timeStamp }) => {
  const action = target.closest("button")?.action;
  const row = target.closest(".row");
  // The second half of a double click would land on the next record.
  const doubled = detail > 1 && timeStamp - clickedAt < DOUBLE_CLICK_MS;
  clickedAt = timeStamp;
  if (action && !doubled) run(action);
  if (row) run(() => show(row.dataset.id, "jump"));
});

addEventListener("popstate", () => {
  const place = located();
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  run(() => go(place));
});

filters.addEventListener("submit", (event) => event.preventDefault());
filters.addEventListener("input", () => run(() => (filter(), show(list.ids[0], "step"))));
// A menu that is worked with the pointer hands the arrows back too.
let pointing = false;
filters.addEventListener("pointerdown", () => (pointing = true));
filters.addEventListener("keydown", () => (pointing = false));
filters.addEventListener("change", ({ target }) => pointing && target.matches("select") && list.element.focus());
acts($("#undo"), undo);
acts($("#show-keys"), () => $("#keys").showModal());
acts($("#add-word"), () => proposals.add(page));
acts($("#accept-many"), () => proposals.acceptMany(page));
for (const name in views) acts($(`#show-${name}`), () => page.open(name));

let cutOff = false;
async function catchUp() {
  const wasCutOff = cutOff;
  cutOff = true;
  const changed = await refresh();
  cutOff = false;
  if (wasCutOff) $("#problem").textContent = "";
  if (!changed) return;
  filter(list.ids);
  await show(list.selected, "still");
}

async function poll() {
  if (!document.hidden) await run(catchUp);
  setTimeout(poll, POLL_MS);
}

run(async () => {
  await Promise.all([loadFrames(), refresh()]);
  await go(located());
}).then(poll);
