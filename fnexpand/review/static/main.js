// The page: which view and record it shows, and what keys and clicks do.

import * as drafts from "./drafts.js";
import { List } from "./list.js";
import { $, acts, button, counted, fold, h, number } from "./parts.js";
import * as proposals from "./proposals.js";
import { loadFrames, refresh, save } from "./session.js";

const POLL_MS = 3000;
const MOVES = { j: 1, k: -1, ArrowDown: 1, ArrowUp: -1, PageDown: 15, PageUp: -15, End: Infinity, Home: -Infinity };

const views = { proposals, drafts };
const filters = $("#filters");
const undos = JSON.parse(sessionStorage.undos ?? "[]");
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
    }
  });
  return queue;
}

/** List what the filters let through, and also `kept`: a row stays when it is decided on. */
function filter(kept) {
  const wanted = Object.fromEntries(new FormData(filters));
  wanted.search = fold(wanted.search);
  const shown = (record) => ["any", record.decision].includes(wanted.decision) && view.matches(record, wanted);
  list.ids = [...view.records().values()].filter((record) => record.id === kept || shown(record)).map(({ id }) => id);
}

async function show(id = list.selected) {
  if (!list.ids.includes(id)) id = list.ids[0];
  const { body, actions } = id === undefined ? nothing() : await view.detail(id, page);
  if (id !== list.selected) {
    // In a narrow window it is the page that scrolls.
    $("#detail").scrollTop = 0;
    scrollTo({ top: Math.min(scrollY, $("#detail").offsetTop) });
  }
  $("#detail").replaceChildren(...body);
  $("#actions").replaceChildren(...actions.filter(Boolean));
  list.select(id);
  summarise();
  lastSeen[view.name] = id;
  history.replaceState(null, "", `#${new URLSearchParams({ [view.name]: id ?? "" })}`);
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
  $("#undo").disabled = !undos.length;
}

function report(message) {
  sessionStorage.undos = JSON.stringify(undos);
  $("#saved").textContent = message;
  $("#problem").textContent = "";
}

const page = {
  async open(name, id = lastSeen[name]) {
    if (views[name] !== view) filters.reset();
    view = views[name];
    document.body.dataset.view = name;
    list.element.ariaLabel = `The ${view.noun}s`;
    filter(id);
    await show(list.ids.includes(id) ? id : list.ids.find((id) => !view.records().get(id).decision));
  },

  /** Save an edit, and only then show it, with the record `next`. */
  async change(message, action, fields, next = list.selected) {
    $("#saved").textContent = "Saving…";
    const { revision } = await save(action, fields).catch((error) => {
      $("#saved").textContent = "Not saved";
      throw error;
    });
    undos.push({ revision, message, view: view.name, id: list.selected });
    if (action === "create") filter(next);
    list.ids = list.ids.filter((id) => view.records().has(id));
    await show(next).finally(() => report(message));
  },

  decide: (message, action, fields) => page.change(message, action, fields, list.beside(1)),
};

async function undo() {
  const last = undos.pop();
  sessionStorage.undos = JSON.stringify(undos);
  summarise();
  await save("undo", { revision: last.revision });
  await page.open(last.view, last.id);
  report(`Undone: ${last.message}`);
}

function press(key) {
  if (key in MOVES) return show(list.beside(MOVES[key]));
  if (key === "d") return page.open(view === drafts ? "proposals" : "drafts");
  if (key === "n") return drafts.create(page);
  return $(`[aria-keyshortcuts="${CSS.escape(key)}"]:enabled`)?.action();
}

let asking = false; // from the key that opens a dialog until the dialog has the keyboard
addEventListener("keydown", (event) => {
  const { target } = event;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (target.closest("dialog")) return void (asking = false);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("input") && ["Enter", "ArrowDown", "Escape"].includes(key)) {
    event.preventDefault();
    return list.element.focus();
  }
  const scrollsDetail = key.length > 1 && target.closest("#detail");
  if (target.matches("input, select") || scrollsDetail || !(key in MOVES || /^[\w/?]$/.test(key))) return;
  event.preventDefault();
  if (key === "/") return filters.elements.search.select();
  // A held key only moves, and what is typed ahead of a dialog is not taken for commands.
  if (asking || (event.repeat && !(key in MOVES))) return;
  asking = /^[efmn]$/.test(key);
  const done = run(() => press(key));
  if (asking) done.then(() => (asking = false));
});

addEventListener("click", ({ target, detail }) => {
  const action = target.closest("button")?.action;
  const row = target.closest(".row");
  // The second half of a double click would land on the next record.
  if (action && detail < 2) run(action);
  if (row) run(() => show(row.dataset.id));
});

filters.addEventListener("submit", (event) => event.preventDefault());
filters.addEventListener("input", () => run(() => (filter(), show(list.ids[0]))));
// A letter would pick another option, so a menu chosen with the pointer hands the keys back.
filters.addEventListener("change", ({ target }) => target.matches("select:hover") && list.element.focus());
acts($("#undo"), undo);
acts($("#show-keys"), () => $("#keys").showModal());
for (const name in views) acts($(`#show-${name}`), () => page.open(name));

let cutOff = false;
async function catchUp() {
  const wasCutOff = cutOff;
  cutOff = true;
  const changed = await refresh();
  cutOff = false;
  if (wasCutOff) $("#problem").textContent = "";
  if (!changed) return;
  filter(list.selected);
  await show();
}

async function poll() {
  if (!document.hidden) await run(catchUp);
  setTimeout(poll, POLL_MS);
}

run(async () => {
  await Promise.all([loadFrames(), refresh()]);
  const [name, id] = [...new URLSearchParams(location.hash.slice(1))][0] ?? [];
  await page.open(name === "drafts" ? name : "proposals", id);
}).then(poll);
