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

/** A name as it is searched: in any letter case, and with spaces for underscores. */
export const fold = (text) => text.normalize().toLowerCase().replaceAll("_", " ").trim();

/** A frame's name, which may break after an underscore. */
export const breakable = (name) => name.split(/(?<=_)/).flatMap((part) => [part, h("wbr")]);

export const DECISIONS = { "": "Undecided", accept: "Accepted", reject: "Rejected" };

export const sign = (decision) => h(`span.sign.${decision}`, { role: "img", "aria-label": DECISIONS[decision] });

export function title(name, decision, ...others) {
  return h("div.title", h("h2", breakable(name)), h(`span.badge.${decision}`, DECISIONS[decision]), others);
}

/** An example with its target marked. Offsets count code points, which JavaScript's strings don't. */
export function sentence({ text, offsets }) {
  const characters = [...text];
  const cuts = [0, ...offsets.flat().sort((a, b) => a - b)];
  const stretches = cuts.map((cut, i) => characters.slice(cut, cuts[i + 1]).join(""));
  return h("p.sentence", stretches.map((stretch, i) => (i % 2 ? h("mark", stretch) : stretch)));
}

/** A frame that one key takes. The first five have the keys 1 to 5. */
export function frameOption({ name, definition, probability, chosen }, index, action) {
  const key = index < 5 ? String(index + 1) : "";
  const bar = h("span.bar");
  bar.style.setProperty("--share", `${100 * probability}%`);
  const option = h(
    "button.frame",
    { "aria-pressed": chosen, title: definition },
    key ? kbd(key) : h("span"),
    h("strong", breakable(name)),
    probability !== undefined && [bar, h("span.number", probability.toFixed(2))],
    h("span.gloss.quiet", definition),
  );
  return h("li", acts(option, action, key));
}
