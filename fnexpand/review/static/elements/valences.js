// A word's valence patterns, beside those of its frame's own units.

import { counted, h, number, section } from "../parts.js";

const KINDS = { v: "verb", n: "noun", a: "adjective", adv: "adverb" };

/** `valences` is as the server gives it, and `paint` as `painter` does. */
export function valenceTable(lu, { frame, pos, total, own, others }, paint) {
  const units = `${frame}'s ${KINDS[pos] ?? "unit"}s`;
  const realisation = ({ element, form, attested }) => {
    const novel = total > 0 && !attested;
    const title = novel ? `${units} never have ${element} as ${form}` : `${element} as ${form}`;
    return paint(h(`span.filler.${novel ? "novel" : ""}`, { title }, h("span.role", element), " ", h("span.form", form), novel && " (new)"), element);
  };
  const verdict = ({ theirs }) => (theirs ? h("span.verdict.accept", "✓ attested") : h("span.verdict.reject", "✕ not attested"));
  const row = (pattern) =>
    h(
      "tr",
      h("td", h("div.pattern", pattern.realisations.map(realisation))),
      h("td.number", pattern.ours ? number(pattern.ours) : "–"),
      h("td.number", pattern.theirs ? number(pattern.theirs) : "–"),
      h("td", pattern.ours > 0 && total > 0 && verdict(pattern)),
    );
  const sum = (patterns) => patterns.reduce((sum, { ours }) => sum + ours, 0);
  const summary = !own.length
    ? `No sentence of ${lu} has a core element.`
    : total
      ? `${units} attest the pattern in ${sum(own.filter(({ theirs }) => theirs))} of ${counted(sum(own), "sentence")} with a core element.`
      : `${frame} has no annotated sentences to compare with.`;
  const head = h("tr.heading", h("th", "Core elements"), h("th.number", "Word"), h("th.number", "Frame"), h("td"));
  const divider = h("tr", h("th.quiet", { colspan: 4, scope: "rowgroup" }, `${own.length ? "Other patterns" : "Patterns"} of ${units}, the commonest in ${counted(total, "sentence")}`));
  return section(
    "Valence patterns",
    h("p", summary),
    own.length + others.length > 0 && h("table.valences", h("thead", head), h("tbody", own.map(row)), others.length > 0 && h("tbody", divider, others.map(row))),
  );
}
