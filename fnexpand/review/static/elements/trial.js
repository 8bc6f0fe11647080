// The word in view as it would be labelled in a frame that is being read. Nothing is saved.

import { $, h, section } from "../parts.js";
import { request } from "../session.js";
import { marked, painter } from "./marks.js";
import { valenceTable } from "./valences.js";

/** A node that fills when the labels come, or nothing if the page shows no elements. */
export function trial(frame) {
  const word = $("#sentences")?.labelledWord;
  if (!word) return null;
  const titled = (body) => section(`${word.lu} in this frame`, body);
  const node = h("div", { id: "trial", "aria-busy": true }, titled(h("p.quiet", "Labelling…")));
  const contents = ({ problem, sentences, elements, valences }) => {
    if (!valences) return [titled(h("p.quiet", problem ?? "It has no sentences."))];
    const paint = painter(elements);
    return [titled(h("ul.examples", sentences.map((example) => h("li", marked(example, paint))))), valenceTable(word.lu, valences, paint)];
  };
  request(`labels?${new URLSearchParams({ id: word.id, frame })}`)
    .catch(({ message }) => ({ problem: message }))
    .then((labels) => Object.assign(node, { ariaBusy: false }).replaceChildren(...contents(labels)));
  return node;
}
