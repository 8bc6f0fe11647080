// A frame in full, in a dialog that has no way to decide anything.

import { marked, painter } from "./elements/marks.js";
import { trial } from "./elements/trial.js";
import { $, breakable, h, kbd, section } from "./parts.js";
import { file, frames, request } from "./session.js";

const dialog = $("#reading");
const CORE = ["Core", "Core-Unexpressed"];
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
let latest;

/** Make a click on the element open a frame. It needs no turn among the page's steps. */
export function reads(element, name, others) {
  element.title = `Read ${name}`;
  element.onclick = (event) => (event.stopPropagation(), read(name, others));
  return element;
}

export const frameLink = (name) => reads(h("button.link", breakable(name)), name);

/** The arrows lead from it to the `others`. */
export async function read(name, others = []) {
  const names = others.includes(name) ? others : [name];
  const step = (by) => read(names.at((names.indexOf(name) + by) % names.length), names);
  dialog.onkeydown = ({ key }) => {
    if (names.length > 1 && key in STEPS) step(STEPS[key]);
  };
  const asked = (latest = {});
  $("#reading-title").textContent = name;
  $("#reading .hint").textContent = names.length > 1 ? `${names.indexOf(name) + 1} of ${names.length}, by ← and →` : "";
  $("#reading article").replaceChildren();
  if (!dialog.open) dialog.showModal();
  $("#reading article").focus();
  const body = await contents(name).catch((error) => [h("p", { role: "alert" }, error.message)]);
  if (asked === latest) $("#reading article").replaceChildren(...body.filter(Boolean));
}

async function contents(name) {
  const draft = [...file.drafts.values()].find((draft) => draft.name === name);
  if (draft) {
    const words = file.wordsOf(draft).map(({ lu }) => lu);
    return [h("p.definition", draft.definition || "This draft has no definition yet."), listed("Words", words), trial(name)];
  }
  const frame = await request(`frame?name=${encodeURIComponent(name)}`);
  const core = frame.elements.filter(({ core_type }) => CORE.includes(core_type));
  const rest = frame.elements.filter((element) => !core.includes(element));
  const paint = painter(frame.elements.map((element) => ({ name: element.name, core: core.includes(element) })));
  const relation = ([kind, names]) => [h("dt.quiet", kind), h("dd.spaced", names.map(frameLink))];
  return [
    h("p.definition", frame.definition),
    !frame.lexical && h("p.anomalous", "This frame is non-lexical, and takes no words."),
    elements("Core elements", core, paint),
    listed("Lexical units", frame.units.toSorted()),
    frame.lexical && trial(name),
    frame.sentences.length > 0 && section("Annotated sentences", h("ul.examples", frame.sentences.map((example) => annotated(example, paint)))),
    frame.relations.length > 0 && section("Relations", h("dl", frame.relations.flatMap(relation))),
    elements("Other elements", rest, paint),
  ];
}

const listed = (title, words) => words.length > 0 && section(title, h("p", words.join(", ")));

function elements(title, some, paint) {
  const row = ({ name, definition }) => [h("dt", paint(h("strong.filler", breakable(name)), name)), h("dd", definition)];
  return some.length > 0 && section(title, h("dl", some.flatMap(row)));
}

function annotated(example, paint) {
  const elements = example.elements.map(({ name, offsets }) => ({ name, offsets: [offsets] }));
  return h("li", marked({ ...example, elements }, paint));
}

/** A frame on offer. Its text opens it, and only its button, or one of the keys 1 to 5, takes it. */
export function frameOption({ name, probability, chosen }, index, take, others) {
  const draft = [...file.drafts.values()].find((draft) => draft.name === name);
  const key = index < 5 ? String(index + 1) : "";
  const bar = h("span.bar");
  bar.style.setProperty("--share", `${100 * probability}%`);
  const text = h(
    "button.about",
    h("strong", breakable(name)),
    probability !== undefined && [bar, h("span.number", probability.toFixed(2))],
    h("span.gloss.quiet", (draft ?? frames.get(name))?.definition),
  );
  const attributes = { "aria-label": `${take.label} ${name}`, title: `${take.label} ${name}` };
  const taker = h("button.button.take", { ...attributes, ...(key && { "aria-keyshortcuts": key }) }, key && kbd(key), "✓");
  taker.action = () => take.action(name);
  return h("li.frame", { "aria-current": chosen }, reads(text, name, others), taker);
}
