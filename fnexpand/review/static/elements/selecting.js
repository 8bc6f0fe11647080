// Selecting a sentence's words, with the pointer or the arrows. A span is `{ start, end }`, in code points.

import { holds } from "./marks.js";

export class Selector {
  /** The words at which the selection began and now ends, or -1. */
  anchor = -1;
  focus = -1;

  /** `node` is what `marked` made of the example. */
  constructor(node, example) {
    this.example = example;
    this.pieces = [...node.querySelectorAll(".piece")];
    this.words = [...node.querySelectorAll(".word")];
  }

  get span() {
    const [first, last] = [this.anchor, this.focus].sort((a, b) => a - b);
    return first < 0 ? null : { start: this.words[first].start, end: this.words[last].end };
  }

  get text() {
    return [...this.example.text].slice(this.span.start, this.span.end).join("");
  }

  select(anchor, focus = anchor) {
    Object.assign(this, { anchor, focus });
    const { span } = this;
    for (const piece of this.pieces) piece.classList.toggle("selected", Boolean(span) && holds([[span.start, span.end]], piece));
  }

  selectWhere(test) {
    this.select(this.words.findIndex(test), this.words.findLastIndex(test));
  }

  /** A word, or the whole span of the element that it is in. */
  selectAround(index) {
    const word = this.words[index];
    const part = word && this.example.elements.flatMap(({ offsets }) => offsets).find((pair) => holds([pair], word));
    this.selectWhere((other) => (part ? holds([part], other) : other === word));
  }

  /** Go to the next word or element, or with `extend` move the selection's end by a word. */
  step(by, extend) {
    const within = (index) => Math.max(0, Math.min(index, this.words.length - 1));
    if (extend && this.span) this.select(this.anchor, within(this.focus + by));
    else this.selectAround(within((by > 0 ? Math.max : Math.min)(this.anchor, this.focus) + by));
  }

  selectRange(range) {
    this.selectWhere((word) => touches(range, word));
  }

  /** What a click on a node means. */
  selectAt(node) {
    const word = node.closest(".word") ?? node.closest(".filler")?.querySelector(".word");
    this.selectAround(this.words.indexOf(word));
  }
}

/** Whether a range has any of a word's characters, and does not merely end where the word begins. */
function touches(range, word) {
  const text = word.firstChild;
  const only = (container, offset, edge) => container === text && offset === edge;
  return range.intersectsNode(text) && !only(range.endContainer, range.endOffset, 0) && !only(range.startContainer, range.startOffset, text.length);
}

/** The elements without a span's words. Of one that is cut in two, the longer part stays. */
export function cleared({ text, elements }, { start, end }) {
  const characters = [...text];
  const trimmed = ([from, to]) => {
    while (from < to && !characters[from].trim()) from += 1;
    while (from < to && !characters[to - 1].trim()) to -= 1;
    return [from, to];
  };
  const length = ([from, to]) => to - from;
  const rest = ([from, to]) => [trimmed([from, Math.min(to, start)]), trimmed([Math.max(from, end), to])].sort((a, b) => length(b) - length(a))[0];
  return elements.map(({ name, offsets }) => ({ name, offsets: offsets.map(rest).filter((pair) => length(pair) > 0) })).filter(({ offsets }) => offsets.length);
}
