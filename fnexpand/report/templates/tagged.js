"use strict";

const [card, stepper, roles] = ["card", "stepper", "roles"].map((id) => document.getElementById(id));
const [header, main, summary] = ["header", "main", "aside"].map((tag) => document.querySelector(tag));
// The page streams, so the summary is written last. It is read first.
main.before(summary);
main.classList.toggle("with-elements", !!main.querySelector("[data-elements]"));

const labelsOf = (mark) => mark.dataset.tags.split(" ").map((n) => document.getElementById(`t${n}`));
const recordOf = (label) => JSON.parse(label.dataset.record);
const isShown = (label) => !document.body.classList.contains(`hide-${label.classList[1]}`);

function add(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

function writeName(element, name) {
  element.replaceChildren(...name.split(/(?<=_)/).flatMap((part) => [part, document.createElement("wbr")]));
}

// None is near the blue of a target.
const HUES = [150, 55, 325, 200, 20, 105, 295];
// The frame elements that are shown: each one's stretches of the text, and its name above them.
let painted = [];

function paint(node, hue) {
  node.classList.add("painted");
  node.style.setProperty("--hue", hue);
  return node;
}

function describeElements(part, elements, label, inText) {
  if (!elements.length) return add(part, "p", "No frame elements were found.", "quiet none");
  const names = [...new Set(elements.map(({ name }) => name))];
  const list = add(part, "ul", "", "elements");
  for (const [number, { name, text, confidence }] of elements.entries()) {
    const hue = HUES[names.indexOf(name) % HUES.length];
    const row = add(list, "li");
    const words = add(row, "span");
    words.append(paint(add(words, "b", name), hue), " ", text);
    add(row, "span", confidence.toFixed(2), "number quiet");
    if (!inText) continue;
    const stretches = [...label.closest(".text").querySelectorAll(`[data-elements~="${label.id.slice(1)}-${number}"]`)];
    for (const stretch of stretches) paint(stretch, hue);
    if (stretches.length) painted.push({ stretches, role: paint(add(roles, "span", name), hue) });
  }
}

// The names lie over the text, so that nothing moves under the pointer. One may push the next aside.
function placeRoles() {
  const ceiling = Math.max(0, header.getBoundingClientRect().bottom);
  let last = null;
  for (const { stretches, role } of painted) {
    const start = [...stretches[0].getClientRects()].find(({ width }) => width) ?? stretches[0].getBoundingClientRect();
    const top = start.top - role.offsetHeight;
    const left = last && Math.abs(last.top - top) < 4 ? Math.max(start.left, last.right + 2) : start.left;
    role.style.top = `${top}px`;
    role.style.left = `${Math.min(left, document.documentElement.clientWidth - role.offsetWidth)}px`;
    role.style.visibility = top < ceiling ? "hidden" : "";
    last = role.getBoundingClientRect();
  }
}

function describe(label, isLast) {
  const record = recordOf(label);
  const part = add(card, "div");
  add(part, "h3", record.lu);
  const scores = `confidence ${record.confidence.toFixed(2)} · anomaly score ${record.anomaly_score.toFixed(2)}`;
  add(part, "p", `${record.status} · ${scores}`, "quiet");
  const list = add(part, "ol");
  for (const { frame, probability } of record.candidates) {
    const row = add(list, "li");
    writeName(add(row, "span"), frame);
    add(row, "span", "", "bar").style.setProperty("--share", `${100 * probability}%`);
    add(row, "span", probability.toFixed(2), "number quiet");
  }
  if (record.frame && record.elements) describeElements(part, record.elements, label, isLast);
}

let anchor = null;

function hideCard() {
  anchor = null;
  card.hidden = true;
  card.replaceChildren();
  roles.replaceChildren();
  for (const { stretches } of painted) for (const stretch of stretches) stretch.classList.remove("painted");
  painted = [];
  for (const mark of document.querySelectorAll(".lit")) mark.classList.remove("lit");
  document.querySelector("[aria-describedby]")?.removeAttribute("aria-describedby");
}

function showCard(element) {
  hideCard();
  const target = element.closest("main mark, .label");
  if (!target) return;
  const labels = (target.matches("mark") ? labelsOf(target) : [target]).filter(isShown);
  if (!labels.length) return;
  anchor = target;
  for (const label of labels) {
    describe(label, label === labels.at(-1));
    const parts = label.closest(".text").querySelectorAll(`[data-tags~="${label.id.slice(1)}"]`);
    for (const part of parts) part.classList.add("lit");
  }
  anchor.setAttribute("aria-describedby", "card");
  placeCard();
}

// The card moves with its word, and is seen only while that is.
function placeCard() {
  if (!anchor) return;
  const box = anchor.getBoundingClientRect();
  const floor = stepper.hidden ? innerHeight : stepper.getBoundingClientRect().top;
  card.hidden = box.bottom <= Math.max(0, header.getBoundingClientRect().bottom) || box.top >= innerHeight;
  placeRoles();
  // It keeps clear of the frame elements too, where there is room.
  const shown = [anchor, ...painted.flatMap(({ stretches, role }) => [...stretches, role])];
  const boxes = shown.map((node) => node.getBoundingClientRect());
  const below = (some) => Math.max(...some.map(({ bottom }) => bottom)) + 8;
  const above = (some) => Math.min(...some.map(({ top }) => top)) - card.offsetHeight - 8;
  const fits = (top) => top >= 8 && top + card.offsetHeight + 8 < floor;
  card.style.top = `${[below(boxes), above(boxes), below([box])].find(fits) ?? Math.max(8, above([box]))}px`;
  card.style.left = `${Math.max(8, Math.min(box.left, document.documentElement.clientWidth - card.offsetWidth - 8))}px`;
}

// A row of the summary starts a tour of its targets.
let tour = null;
const labelsIn = { frame: new Map(), status: new Map() };
for (const label of main.querySelectorAll(".label")) {
  for (const [index, key] of [[labelsIn.frame, label.textContent], [labelsIn.status, label.classList[1]]]) {
    (index.get(key) ?? index.set(key, []).get(key)).push(label);
  }
}
const targetsOf = (row) => (labelsIn[row.name].get(row.value) ?? []).filter(isShown);

function endTour() {
  tour?.row.removeAttribute("aria-current");
  tour?.label.classList.remove("current");
  stepper.hidden = true;
  tour = null;
}

function visit(row, number) {
  endTour();
  const targets = targetsOf(row);
  if (!targets.length) return;
  const at = (number + targets.length) % targets.length;
  tour = { row, at, label: targets[at] };
  row.setAttribute("aria-current", "true");
  tour.label.classList.add("current");
  writeName(stepper.querySelector("b"), row.value);
  stepper.querySelector("span").textContent = `${at + 1} of ${targets.length}`;
  stepper.hidden = false;
}

function go(row, number) {
  visit(row, number);
  tour.label.scrollIntoView({ block: "center" });
  // The focus stays on the buttons, so that Enter goes on.
  if (!stepper.contains(document.activeElement)) document.getElementById("next").focus();
  showCard(tour.label);
}

const step = (by) => tour && go(tour.row, tour.at + by);

function dismiss() {
  if (stepper.contains(document.activeElement)) tour.row.focus({ preventScroll: true });
  endTour();
  hideCard();
}

const rows = [...summary.querySelectorAll("button")];
for (const row of rows) {
  writeName(row.firstChild, row.value);
  row.addEventListener("click", () => go(row, tour?.row === row ? tour.at + 1 : 0));
}
document.getElementById("previous").addEventListener("click", () => step(-1));
document.getElementById("next").addEventListener("click", () => step(1));
document.getElementById("close").addEventListener("click", dismiss);

// Only a real move counts: a page that scrolls under a resting pointer also fires pointerover.
let pointed = null;
const showFor = (element) => showCard(tour && !element.closest("main mark, .label") ? tour.label : element);
addEventListener("pointermove", ({ target }) => {
  if (target !== pointed && target instanceof Element) showFor((pointed = target));
});
addEventListener("click", ({ target }) => target.closest("main") && showCard(target));
addEventListener("focusin", ({ target }) => showFor(target));
addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
  if (key === "Escape") dismiss();
  else if (/^[np]$/i.test(key) && !(ctrlKey || metaKey || altKey)) step(key.toLowerCase() === "n" ? 1 : -1);
});
addEventListener("scroll", placeCard);
addEventListener("resize", placeCard);

for (const box of header.querySelectorAll("input")) {
  box.parentNode.hidden = !labelsIn.status.has(box.value);
  box.addEventListener("change", () => {
    document.body.classList.toggle(`hide-${box.value}`, !box.checked);
    for (const mark of main.querySelectorAll(`mark.${box.value}`)) {
      mark.classList.toggle("off", !labelsOf(mark).some(isShown));
    }
    // The summary counts what is shown.
    for (const row of rows) {
      const count = targetsOf(row).length;
      row.parentNode.hidden = !count;
      row.lastChild.textContent = count.toLocaleString("en");
    }
    hideCard();
    if (tour) visit(tour.row, Math.max(0, targetsOf(tour.row).indexOf(tour.label)));
  });
}
