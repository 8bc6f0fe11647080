"use strict";

const [map, panel, search, encoder] = ["map", "panel", "search", "encoder"].map((id) => document.getElementById(id));
const maps = JSON.parse(document.getElementById("maps").textContent);
const WHOLE = { x: 0.5, y: 0.5, zoom: 1 };
const MARGIN = 24;
const LISTED = 40;
const MOST_ZOOM = 64;
const SHAPES = {
  frame: (r) => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`,
  assigned: () => "m-2.5 -2.5h5v5h-5z",
  anomalous: () => "m0 -3.5l3.5 6h-7z",
};

for (const { frames, proposals } of maps) {
  for (const frame of frames) Object.assign(frame, { kind: "frame", weight: frame.sentences });
  // A proposal lies right by a frame, so each is moved a little, in a spiral, to be seen.
  proposals.forEach((word, n) => {
    const reach = 0.006 + 0.008 * ((n * 0.618) % 1);
    Object.assign(word, { name: word.lu, kind: word.frame ? "assigned" : "anomalous", weight: 0 });
    word.x += reach * Math.cos(n * 2.4);
    word.y += reach * Math.sin(n * 2.4);
  });
}

let view = { ...WHOLE };
let chosen = null;
const current = () => maps[encoder.selectedIndex];
const folded = (text) => text.toLowerCase().replace(/[\s_-]+/g, " ").trim();
const nearest = (spot) => spot.nearest.map(([number, cosine]) => [current().frames[number], cosine.toFixed(2)]);

const boxes = Object.fromEntries([...document.querySelectorAll("#controls [type=checkbox]")].map((box) => [box.value, box]));
const isShown = (spot) => boxes[spot.kind]?.checked ?? true;
const everySpot = () => [...current().frames, ...current().proposals];
const spots = () => everySpot().filter(isShown);

const fallingAt = (frame) => spots().filter((spot) => spot.kind !== "frame" && nearest(spot)[0][0] === frame);

function matches() {
  const query = folded(search.value);
  const rank = (spot) => (folded(spot.name) === query ? 0 : folded(spot.name).startsWith(query) ? 1 : 2);
  const found = everySpot().filter((spot) => query && folded(spot.name).includes(query));
  return found.sort((a, b) => rank(a) - rank(b) || b.weight - a.weight);
}

function add(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

function addShape(parent, tag, attributes, text = "") {
  const shape = parent.appendChild(document.createElementNS(map.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  shape.textContent = text;
  return shape;
}

const extent = () => [map.clientWidth, map.clientHeight].map((side) => (side - 2 * MARGIN) * view.zoom);

// The middle of the view stays among the frames, so that the map cannot be lost.
function look(x, y, zoom) {
  const inside = (value) => Math.min(Math.max(value, 0), 1);
  view = { x: inside(x), y: inside(y), zoom: Math.min(zoom, MOST_ZOOM) };
}

// Move, and zoom out, only if some of these are out of view.
function bringIntoView(some) {
  if (some.every(({ x, y }) => Math.max(Math.abs(x - view.x), Math.abs(y - view.y)) * view.zoom <= 0.52)) return;
  const [[left, right], [top, bottom]] = ["x", "y"].map((axis) => [Math.min, Math.max].map((end) => end(...some.map((spot) => spot[axis]))));
  const zoom = Math.min(view.zoom, 1 / Math.max(right - left, bottom - top));
  if (zoom > 1) look((left + right) / 2, (top + bottom) / 2, zoom);
  else view = { ...WHOLE };
}

function draw() {
  const [[across, down], width, height] = [extent(), map.clientWidth, map.clientHeight];
  const at = ({ x, y }) => [width / 2 + (x - view.x) * across, height / 2 + (y - view.y) * down];
  const linked = chosen ? nearest(chosen).map(([frame]) => frame) : [];
  const lit = new Set(chosen ? [chosen, ...linked, ...fallingAt(chosen)] : matches().filter(isShown));
  const all = spots();
  map.replaceChildren();
  map.classList.toggle("narrowed", lit.size > 0);
  for (const frame of linked) {
    const [[x1, y1], [x2, y2]] = [at(chosen), at(frame)];
    addShape(map, "line", { x1, y1, x2, y2 });
  }
  for (const spot of [...all.filter((spot) => !lit.has(spot)), ...lit]) {
    const d = `M${at(spot)}${SHAPES[spot.kind](2 + Math.sqrt(spot.weight) / 3)}`;
    const shape = addShape(map, "path", { d, class: `${spot.kind}${lit.has(spot) ? " lit" : ""}` });
    addShape(Object.assign(shape, { spot }), "title", {}, spot.name);
  }
  // As many names as fit without touching, those of the largest frames first.
  const taken = [];
  for (const spot of lit.size ? lit : all.toSorted((a, b) => b.weight - a.weight)) {
    const [[x, y], half] = [at(spot), 3.2 * spot.name.length];
    const middle = Math.min(Math.max(x, half), width - half);
    const gap = lit.size ? 0 : 22;
    const touches = ([a, b, other]) => Math.abs(a - middle) < half + other + gap && Math.abs(b - y) < 12 + gap;
    if (x < 0 || x > width || y < 0 || y > height || taken.some(touches)) continue;
    taken.push([middle, y, half]);
    addShape(map, "text", { x: middle, y: y - 7, "text-anchor": "middle" }, spot.name).spot = spot;
  }
}

function list(title, rows) {
  if (!rows.length) return;
  add(panel, "h4", title, "heading");
  for (const [spot, note] of rows) {
    const button = add(panel, "button");
    add(button, "span", spot.name);
    add(button, "span", note, "number quiet");
    button.addEventListener("click", () => {
      choose(spot);
      panel.querySelector("button")?.focus({ preventScroll: true });
    });
  }
}

function describe() {
  const note = (spot) => (spot.kind === "frame" ? spot.sentences : (spot.frame ?? "anomalous"));
  const noted = (some) => some.map((spot) => [spot, `${note(spot)}${isShown(spot) ? "" : " · hidden"}`]);
  panel.replaceChildren();
  panel.scrollTop = 0;
  if (chosen) {
    add(panel, "h3", chosen.name);
    const facts = chosen.kind === "frame"
      ? `Sentences: ${chosen.sentences} · silhouette ${chosen.silhouette.toFixed(2)}`
      : `${chosen.frame ? `Proposed for ${chosen.frame}` : "Anomalous"} · occurrences: ${chosen.count}`;
    add(panel, "p", facts, "quiet");
    list("Nearest frames, by cosine", nearest(chosen));
    list("Proposals that fall here", noted(fallingAt(chosen)));
  } else if (!search.value.trim()) {
    list("The largest frames", noted(current().frames.toSorted((a, b) => b.weight - a.weight).slice(0, LISTED)));
  } else if (matches().length) {
    list(`Found: ${matches().length}`, noted(matches()));
  } else {
    add(panel, "p", `Nothing here has that name. The map has only ${panel.dataset.scope}.`, "quiet");
  }
}

function select(spot) {
  chosen = spot ?? null;
  if (chosen && !isShown(chosen)) boxes[chosen.kind].checked = true;
  describe();
  draw();
}

// From a list or the search, as against the map, where nothing may move under the pointer.
function choose(spot) {
  if (spot && view.zoom > 1) look(spot.x, spot.y, view.zoom);
  else bringIntoView(spot ? [spot] : matches().filter(isShown));
  select(spot);
}

search.addEventListener("input", () => choose(null));
search.addEventListener("keydown", ({ key }) => key === "Enter" && choose(matches()[0]));
addEventListener("keydown", ({ key }) => key === "Escape" && choose(null));
addEventListener("resize", draw);
for (const control of document.querySelectorAll("#encoder, #controls [type=checkbox]")) {
  control.addEventListener("change", () => choose(spots().find((s) => s.name === chosen?.name && s.frame === chosen.frame)));
}
for (const button of document.querySelectorAll("#zoom button")) {
  button.addEventListener("click", () => {
    const zoom = view.zoom * button.value;
    if (zoom > 1) look((chosen ?? view).x, (chosen ?? view).y, zoom);
    else view = { ...WHOLE };
    draw();
  });
}

// Drawing replaces the shapes, so a click is told from a drag here, and not by the browser.
let [grip, pressed] = [null, null];
map.addEventListener("pointerdown", (event) => {
  grip = { x: event.clientX, y: event.clientY, view, spot: event.target.spot, moved: false };
  map.setPointerCapture(event.pointerId);
});
map.addEventListener("pointermove", ({ clientX, clientY }) => {
  if (!grip || !(grip.moved ||= Math.hypot(clientX - grip.x, clientY - grip.y) > 4)) return;
  const [across, down] = extent();
  look(grip.view.x - (clientX - grip.x) / across, grip.view.y - (clientY - grip.y) / down, view.zoom);
  draw();
});
map.addEventListener("pointerup", () => ([pressed, grip] = [grip, null]));
map.addEventListener("pointercancel", () => (grip = null));
// The first of two clicks has changed the names, so the second must choose nothing.
map.addEventListener("click", ({ detail }) => detail < 2 && pressed && !pressed.moved && select(pressed.spot));
// What is under the pointer stays there.
map.addEventListener("dblclick", ({ clientX, clientY }) => {
  const [[across, down], box] = [extent(), map.getBoundingClientRect()];
  const nearer = 1 - view.zoom / Math.min(2 * view.zoom, MOST_ZOOM);
  const x = view.x + (nearer * (clientX - box.left - box.width / 2)) / across;
  look(x, view.y + (nearer * (clientY - box.top - box.height / 2)) / down, 2 * view.zoom);
  draw();
});
choose(null);
