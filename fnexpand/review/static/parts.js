// The pieces that both views are built from. Text enters the page as text nodes, never as markup.

export const $ = (selector) => document.querySelector(selector);

/** An element from `tag.class.class`, an optional object of attributes, and children. */
export function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const kbd = (key) => h("kbd", { "aria-hidden": true }, key.toUpperCase());

/** Make a button do `action` when it is clicked, or when its key is pressed. */
export function acts(element, action, key) {
  if (key) element.setAttribute("aria-keyshortcuts", key);
  return Object.assign(element, { action });
}

export function button(label, key, action, style = "") {
  return acts(h(`button.button.${style}`, h("span", label), key && kbd(key)), action, key);
}

export const number = (value) => value.toLocaleString("en");
export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const section = (title, ...children) => h("section", h("h3.heading", title), ...children);

/** A name as it is searched: in any letter case, without accents, and with spaces for underscores. */
export const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("_", " ").trim();

/** How well a word or an LU's name meets a folded search: 0 in full, 1 at its start, 2 inside, or else -1. */
export function closeness(name, search) {
  const whole = fold(name);
  return [[whole, whole.replace(/\.\w+$/, "")].includes(search), whole.startsWith(search), whole.includes(search)].indexOf(true);
}

/** A frame's name, which may break after an underscore. */
export const breakable = (name) => name.split(/(?<=_)/).flatMap((part) => [part, h("wbr")]);

export const DECISIONS = { "": "Undecided", accept: "Accepted", reject: "Rejected" };

export function sign(decision, caveat) {
  const label = [DECISIONS[decision], caveat].filter(Boolean).join(". ");
  return h(`span.sign.${caveat ? "caveat" : decision}`, { role: "img", "aria-label": label, title: label });
}

export function title(name, decision, ...others) {
  return h("div.title", h("h2", breakable(name)), h(`span.badge.${decision}`, DECISIONS[decision]), others);
}

/** Who decided on a record and when, as an item of its facts. */
export function credit({ decided_by, decided_at }) {
  const day = decided_at && new Date(decided_at);
  const when = day && (isNaN(day) ? decided_at : day.toLocaleDateString(undefined, { dateStyle: "medium" }));
  return (decided_by || when) && h("li", "decided", decided_by && ` by ${decided_by}`, when && ` on ${when}`);
}

/** An example with its target marked. Offsets count code points, which JavaScript's strings don't. */
export function sentence({ text, offsets }) {
  const characters = [...text];
  const cuts = [0, ...offsets.flat().sort((a, b) => a - b)];
  const stretches = cuts.map((cut, i) => characters.slice(cut, cuts[i + 1]).join(""));
  return h("p.sentence", stretches.map((stretch, i) => (i % 2 ? h("mark", stretch) : stretch)));
}
