// A word's valence patterns, beside those of its frame's own units.

import { $, acts, counted, h, number, section } from "../parts.js";

const KINDS = { v: "verb", n: "noun", a: "adjective", adv: "adverb" };
/** The release's phrase types for an element that is the target. */
const ON_TARGET = { DEN: "the word itself", "--": "in the word" };

const uses = (patterns) => patterns.reduce((sum, { ours }) => sum + ours, 0);
const share = (own) => `${uses(own.filter(({ theirs }) => theirs))} of ${uses(own)}`;

/** The table in a few words, which lead to it. */
export function valenceLink({ pos, own }) {
  const reveal = () => $("#valences").scrollIntoView({ block: "nearest" });
  return pos && own.length > 0 && acts(h("button.link", `${share(own)} in an attested pattern`), reveal);
}

/** `valences` is as the server gives it, and `paint` as `painter` does. */
export function valenceTable(lu, { frame, pos, total, own, others }, paint) {
  const units = `${frame}'s ${KINDS[pos] ?? "unit"}s`;
  const realisation = ({ element, form, attested }) => {
    const novel = pos && !attested;
    const title = novel ? `${units} never have ${element} as ${form}` : `${element} as ${form}`;
    return paint(h(`span.filler.${novel ? "novel" : ""}`, { title }, h("span.role", element), " ", h("span.form", ON_TARGET[form] ?? form), novel && " ✕"), element);
  };
  const verdict = ({ theirs }) => (theirs ? h("span.verdict.accept", `✓ ${number(theirs)}`) : h("span.verdict.reject", "✕ never"));
  const row = (pattern) =>
    h(
      "tr",
      h("td", h("div.pattern", pattern.realisations.map(realisation))),
      h("td.number", pattern.ours ? number(pattern.ours) : "–"),
      h("td.number", pos && pattern.ours ? verdict(pattern) : pattern.theirs ? number(pattern.theirs) : "–"),
    );
  const summary = !own.length
    ? `No sentence of ${lu} has a core element.`
    : pos
      ? `Of the sentences with a core element, ${share(own)} have a pattern found in the ${counted(total, "sentence")} of ${units}.`
      : total
        ? `${frame} has annotated sentences only for other parts of speech, whose patterns may differ.`
        : `${frame} has no annotated sentences to compare with.`;
  const head = h("tr.heading", h("th", "Core elements"), h("th.number", "Word"), h("th.number", "Frame"));
  const divider = h("tr", h("th.quiet", { colspan: 3, scope: "rowgroup" }, `The commonest${own.length ? " others" : ""} among ${units}`));
  return section(
    "Valence patterns",
    h("p", summary),
    own.length + others.length > 0 && h("table.valences", h("thead", head), h("tbody", own.map(row)), others.length > 0 && h("tbody", divider, others.map(row))),
  );
}
