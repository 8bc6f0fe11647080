// What other reviewers and language models hold about a word. Taking an opinion is one's own decision.

import { button, h, section } from "./parts.js";
import { frameLink } from "./reading.js";

/** `take` has what the page can do: `accept`, `reject`, `draft` and `define`. */
export function opinions({ opinions, definition }, take) {
  const keyed = opinions.findLast(({ model }) => model);
  const row = (opinion) => {
    const { by, decision, frame, reason, model } = opinion;
    const suggested = opinion.definition !== definition && opinion.definition;
    const [view, label, action] =
      decision === "reject"
        ? [["rejects it"], "Reject", take.reject]
        : frame
          ? [["puts it in ", frameLink(frame)], "Accept there", () => take.accept(frame, suggested)]
          : [["finds that no frame fits"], "Move to draft", take.draft];
    return h(
      "li",
      h("div", h("span", h("strong", by), model && h("span.quiet", " (a model)"), " ", view), button(label, opinion === keyed ? "o" : "", action)),
      reason && h("p.quiet", reason),
      suggested && h("div", h("span.quiet", `Defines it: ${suggested}`), button("Use definition", "", () => take.define(suggested), "plain")),
    );
  };
  return opinions.length > 0 && section("Opinions", h("ul.opinions", opinions.map(row)));
}
