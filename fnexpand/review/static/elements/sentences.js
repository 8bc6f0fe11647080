// A proposal's sentences, where their elements are corrected. Labels that take time arrive after the rest.

import { matching, pick } from "../dialogs.js";
import { $, acts, button, h, sentence } from "../parts.js";
import { request } from "../session.js";
import { marked, painter } from "./marks.js";
import { Selector, cleared } from "./selecting.js";
import { valenceLink, valenceTable } from "./valences.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };
const ROWS = { ArrowUp: -1, ArrowDown: 1 };

const rows = () => [...document.querySelectorAll("#sentences li")];

let pressed;
document.addEventListener("mousedown", ({ target, button }) => {
  if (button !== 0 || !target.closest("#sentences")) return;
  const ended = new AbortController();
  pressed = new Promise((resolve) => {
    const end = () => (ended.abort(), setTimeout(resolve)); // after the click that follows
    for (const type of ["mouseup", "dragend", "contextmenu", "keydown", "blur"]) addEventListener(type, end, { signal: ended.signal });
  });
});

/** To redraw the sentences under a pressed button would cut a drag short, or lose a click. */
export const released = () => pressed;

/** Note the sentence and the words that have the keyboard. What is returned hands it back to them once they are redrawn. */
export function keepPlace() {
  const row = document.activeElement.closest("#sentences li");
  const [index, span] = [rows().indexOf(row), row?.selector?.span];
  const pointed = row?.classList.contains("pointed");
  return () => {
    const same = rows().find(({ key }) => key === row?.key);
    (same ?? rows()[Math.min(index, rows().length - 1)])?.focus({ preventScroll: true });
    if (span) same?.selector?.selectWhere(({ start, end }) => start < span.end && span.start < end);
    if (pointed && same?.selector) openPalette(same);
  };
}

/** Under the sentence, or over it where the window leaves more room there. */
function openPalette(row) {
  row.classList.add("pointed");
  const { top, bottom } = row.getBoundingClientRect();
  const [over, under] = [top - Math.max(0, $("#detail").getBoundingClientRect().top), $("footer").getBoundingClientRect().top - bottom];
  row.classList.toggle("raised", under < row.querySelector(".palette").offsetHeight && over > under);
}

/** What a key does in the sentence that has the keyboard, as a step for the page, if it does anything there. */
export function sentenceStep(key, { shiftKey, target, repeat }) {
  const moves = key in STEPS || key in ROWS;
  if (!target.closest("#sentences li") || (key === "Enter" && target.matches("button"))) return null;
  if (!moves && !["Enter", "Delete", "Backspace", "Escape", "p", "x"].includes(key)) return null;
  return () => {
    const row = document.activeElement.closest("#sentences li");
    if (!row || (repeat && !moves)) return;
    getSelection().removeAllRanges(); // What the pointer had selected would stay marked.
    if (key === "Escape") return $("#list").focus({ preventScroll: true });
    if (key in ROWS) return enter(rows()[rows().indexOf(row) + ROWS[key]]);
    if (key in STEPS) return row.selector?.step(STEPS[key], shiftKey);
    return row.keys[key]?.();
  };
}

function enter(row) {
  row?.focus({ preventScroll: true, focusVisible: true });
  row?.scrollIntoView({ block: "nearest" });
  row?.selector?.selectAround(0);
}

// A drag, a double click and a long press all select text, which grows to whole words.
document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  const row = !selection.isCollapsed && selection.anchorNode?.parentElement?.closest("#sentences li");
  if (!row?.selector) return;
  row.selector.selectRange(selection.getRangeAt(0));
  row.focus({ preventScroll: true });
  openPalette(row);
});

// One question at a time, and only the latest waits, so that a held key leaves no backlog.
let asking = Promise.resolve();
let latest;

/** The sections of the sentences and of their valence patterns. */
export function sentences({ id, lu, labels }, page) {
  const [listed, patterns] = [h("section", { id: "sentences" }), h("div", { id: "valences" })];
  listed.labelledWord = labels.on && { id, lu };
  const draw = (labels) => {
    const paint = labels.elements && painter(labels.elements);
    listed.replaceChildren(...contents({ id, lu }, labels, paint, page).filter(Boolean));
    patterns.replaceChildren(labels.valences ? valenceTable(lu, labels.valences, paint) : "");
    listed.ariaBusy = Boolean(labels.partial);
  };
  draw(labels);
  const asked = (latest = {});
  asking = asking.then(async () => {
    if (asked !== latest || !labels.partial) return;
    const failed = ({ message }) => ({ ...labels, partial: false, problem: message });
    const whole = await request(`labels?id=${encodeURIComponent(id)}`).catch(failed);
    // Its turn among the page's steps comes when no dialog is open and no edit is under way.
    page.run(async () => {
      await released();
      if (!listed.isConnected) return;
      const restore = keepPlace();
      draw(whole);
      restore();
    });
  });
  return [listed, labels.elements && patterns];
}

function contents(word, labels, paint, page) {
  const { frame, sentences, problem, partial, valences } = labels;
  const waiting = partial && sentences.some(({ labelled }) => !labelled);
  // One source for several sentences in a row is named once, after the last.
  const source = ({ source }, i) => source !== sentences[i + 1]?.source && source;
  const row = (example, i) => {
    const item = h("li", { tabindex: -1 });
    const edits = editsOf(word, labels, example, item, page);
    const text = paint ? marked(example, paint) : sentence(example);
    const { checked } = example;
    const state = paint && (checked ? h("span.verdict.accept", "✓ checked") : example.labelled && h("em", "automatic"));
    const aside = example.set_aside && h("span", `labels by hand for ${example.set_aside === frame ? "its earlier elements" : example.set_aside} are kept`);
    const pass = paint && button(checked ? "Label afresh" : "Pass", "", checked ? edits.uncheck : edits.pass, "plain");
    const drop = button("Drop", "", edits.drop, "plain");
    item.append(...[!paint && drop, text, h("div.source.quiet", h("span.origin", source(example, i)), paint && [aside, state, pass, drop])].filter(Boolean));
    Object.assign(item, { key: example.key, keys: { x: edits.drop } });
    if (!paint) return item;
    item.append(palette(labels.elements, paint, edits));
    item.selector = new Selector(text, example);
    Object.assign(item.keys, { p: edits.pass, Enter: edits.choose, Delete: edits.unmark, Backspace: edits.unmark });
    item.addEventListener("focusout", ({ relatedTarget }) => relatedTarget && !item.contains(relatedTarget) && !relatedTarget.closest("dialog") && item.selector.select(-1));
    text.onmousedown = ({ shiftKey }) => void (shiftKey || getSelection().removeAllRanges());
    text.onclick = ({ target }) => {
      if (getSelection().isCollapsed) item.selector.selectAt(target);
      openPalette(item);
    };
    return item;
  };
  return [
    h(
      "div.above",
      h("h3.heading", "Sentences"),
      waiting && h("span.quiet", `Labelling for ${frame}…`),
      valences && valenceLink(valences),
      sentences.length > 0 && button(paint ? "Correct" : "Select", "l", () => enter(rows()[0]), "plain"),
    ),
    problem && h("p.warning", problem),
    sentences.length ? h("ul.examples", sentences.map(row)) : h("p.quiet", "The file has no sentences for this word."),
  ];
}

/** The elements that a click gives to the selected words. */
function palette(defined, paint, edits) {
  const choice = ({ name, definition }) => acts(paint(h("button.filler", { title: definition, tabindex: -1 }, h("span.role", name)), name), () => edits.mark(name));
  const [core, others] = [true, false].map((wanted) => defined.filter(({ core }) => core === wanted).map(choice));
  const more = h("span.more", button("Search…", "", edits.choose, "plain"), button("Unmark", "", edits.unmark, "plain"));
  const node = h("div.palette", h("div", core, more), others.length > 0 && h("div", others));
  node.onmousedown = (event) => event.preventDefault(); // Safari would take the focus from the sentence.
  return node;
}

function editsOf({ id, lu }, { frame, elements: defined }, example, item, page) {
  const change = (message, action, fields) => {
    item.classList.remove("pointed");
    return page.change(message, action, { id, sentence: example.key, ...fields });
  };
  const save = (message, elements) => change(message, "sentence", { frame, elements: JSON.stringify(elements) });
  const selected = (edit) => (...given) => item.selector.span && edit(item.selector, ...given);

  /** An element moves to the selected words, unless they are `another` span of it. */
  const mark = selected(({ span, text }, name, another = false) => {
    const others = cleared(example, span).filter((element) => another || element.name !== name);
    return save(`Marked “${text}” as ${name}`, [...others, { name, offsets: [[span.start, span.end]] }]);
  });
  const choose = selected(async ({ span, text }) => {
    const elsewhere = new Set(cleared(example, span).map(({ name }) => name));
    const choices = defined.toSorted((a, b) => b.core - a.core).flatMap(({ name, core, definition }) => {
      const choice = { name, note: definition, hint: core && "core" };
      return elsewhere.has(name) ? [choice, { name, hint: "a second span", note: `The other ${name} stays.`, another: true }] : choice;
    });
    const choice = await pick(`Mark “${text}” as`, `An element of ${frame}`, (typed) => matching(choices, typed));
    if (choice) await mark(choice.name, choice.another);
  });
  const unmark = selected(({ span, text }) => {
    const touched = example.elements.some(({ offsets }) => offsets.some(([start, end]) => start < span.end && span.start < end));
    return touched && save(`Unmarked “${text}”`, cleared(example, span));
  });
  const pass = () => {
    if (example.checked) return;
    // Nobody can pass labels that they have not seen.
    if (!example.labelled && $("#sentences").ariaBusy === "true") throw new Error("This sentence is still being labelled.");
    return save(`Passed a sentence of ${lu}`, example.elements.map(({ name, offsets }) => ({ name, offsets })));
  };
  return {
    mark,
    choose,
    unmark,
    pass,
    uncheck: () => change(`Left a sentence of ${lu} to the labeller`, "sentence"),
    drop: () => change(`Dropped a sentence of ${lu}`, "drop"),
  };
}
