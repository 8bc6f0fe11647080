// A sentence with its target and its frame elements marked. Offsets count code points, which JavaScript's strings don't.

import { h } from "../parts.js";

/** The labeller is more likely wrong than right about an element below this. */
const DOUBTFUL = 0.5;
/** Far apart, and clear of the target's blue. */
const HUES = [150, 55, 325, 200, 20, 105, 295];
const segmenter = new Intl.Segmenter("en", { granularity: "word" });

/** Colours a node by the element's place among its frame's. The core ones come first, and later ones are muted. */
export function painter(defined) {
  const names = defined.toSorted((a, b) => b.core - a.core).map(({ name }) => name);
  return (node, name) => {
    const place = Math.max(0, names.indexOf(name));
    node.style.setProperty("--hue", HUES[place % HUES.length] + 17 * Math.floor(place / HUES.length));
    node.style.setProperty("--vivid", place < HUES.length ? 1 : 0.45);
    node.classList.add("painted");
    return node;
  };
}

export const holds = (offsets, { start, end }) => offsets.some(([from, to]) => from <= start && end <= to);

/** Words, and the spaces between them, as `{ start, end, text }`. None crosses the edge of the target or of an element. */
function pieces({ text, offsets, elements }) {
  const characters = [...text];
  const cuts = new Set([0, ...offsets.flat(), ...elements.flatMap(({ offsets }) => offsets.flat())]);
  let end = 0;
  for (const { segment } of segmenter.segment(text)) cuts.add((end += [...segment].length));
  const sorted = [...cuts].filter((cut) => 0 <= cut && cut <= end).sort((a, b) => a - b);
  return sorted.slice(1).map((end, i) => ({ start: sorted[i], end, text: characters.slice(sorted[i], end).join("") }));
}

/** Neighbours that have the same key, as `[key, items]`. */
function runs(items, keyOf) {
  const found = [];
  for (const item of items) {
    const key = keyOf(item);
    if (found.length && found.at(-1)[0] === key) found.at(-1)[1].push(item);
    else found.push([key, [item]]);
  }
  return found;
}

/** Each piece is a `.piece` that carries its `start` and `end`. An element's name follows its words. */
export function marked(example, paint) {
  const { offsets, elements } = example;
  const piece = ({ start, end, text }) => Object.assign(h(text.trim() ? "span.piece.word" : "span.piece", text), { start, end });
  const stretch = (some) => runs(some, (each) => holds(offsets, each)).flatMap(([target, some]) => (target ? h("mark", some.map(piece)) : some.map(piece)));
  const part = ([element, some]) => {
    if (!element) return stretch(some);
    const { name, confidence = 1 } = element;
    const doubtful = confidence < DOUBTFUL;
    const title = confidence < 1 ? `${name}, with a confidence of ${confidence.toFixed(2)}` : name;
    const node = h(`span.filler.${doubtful ? "doubtful" : ""}`, { title }, stretch(some), h("span.role", doubtful ? `${name}?` : name));
    return paint(node, name);
  };
  return h("p.sentence.labelled", runs(pieces(example), (each) => elements.find(({ offsets }) => holds(offsets, each))).flatMap(part));
}
