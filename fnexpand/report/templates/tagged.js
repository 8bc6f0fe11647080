"use strict";

const card = document.getElementById("card");
const labelsOf = (mark) => mark.dataset.tags.split(" ").map((n) => document.getElementById(`t${n}`));
const recordOf = (label) => JSON.parse(label.dataset.record);
const isShown = (label) => !document.body.classList.contains(`hide-${label.classList[1]}`);

function add(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

function describe(record) {
  const part = add(card, "div");
  add(part, "h3", record.lu);
  const scores = `confidence ${record.confidence.toFixed(2)} · anomaly score ${record.anomaly_score.toFixed(2)}`;
  add(part, "p", `${record.status} · ${scores}`, "quiet");
  const list = add(part, "ol");
  for (const { frame, probability } of record.candidates) {
    const row = add(list, "li");
    add(row, "span", frame);
    add(row, "span", "", "bar").style.setProperty("--share", `${100 * probability}%`);
    add(row, "span", probability.toFixed(2), "number quiet");
  }
}

function hideCard() {
  card.hidden = true;
  card.replaceChildren();
  for (const mark of document.querySelectorAll(".lit")) mark.classList.remove("lit");
  document.querySelector("[aria-describedby]")?.removeAttribute("aria-describedby");
}

function showCard(element) {
  hideCard();
  const anchor = element.closest("main mark, .label");
  if (!anchor) return;
  const labels = (anchor.matches("mark") ? labelsOf(anchor) : [anchor]).filter(isShown);
  if (!labels.length) return;
  for (const label of labels) {
    describe(recordOf(label));
    const parts = label.closest(".text").querySelectorAll(`[data-tags~="${label.id.slice(1)}"]`);
    for (const part of parts) part.classList.add("lit");
  }
  anchor.setAttribute("aria-describedby", "card");
  card.hidden = false;
  const box = anchor.getBoundingClientRect();
  const below = box.bottom + card.offsetHeight + 16 < innerHeight;
  card.style.top = `${Math.max(8, below ? box.bottom + 8 : box.top - card.offsetHeight - 8)}px`;
  card.style.left = `${Math.max(8, Math.min(box.left, document.documentElement.clientWidth - card.offsetWidth - 8))}px`;
}

// Only a real move counts: a page that scrolls under a resting pointer also fires pointerover.
let pointed = null;
addEventListener("pointermove", ({ target }) => {
  if (target !== pointed && target instanceof Element) showCard((pointed = target));
});
addEventListener("click", ({ target }) => target.closest("main") && showCard(target));
addEventListener("focusin", ({ target }) => showCard(target));
addEventListener("keydown", ({ key }) => key === "Escape" && hideCard());
addEventListener("scroll", () => (card.hidden ? null : showCard(document.activeElement)));

for (const box of document.querySelectorAll("header input")) {
  box.parentNode.hidden = !document.querySelector(`.label.${box.value}`);
  box.addEventListener("change", () => {
    document.body.classList.toggle(`hide-${box.value}`, !box.checked);
    for (const mark of document.querySelectorAll(`main mark.${box.value}`)) {
      mark.classList.toggle("off", !labelsOf(mark).some(isShown));
    }
  });
}

// Each click on a frame in the summary goes to its next target.
for (const button of document.querySelectorAll("aside button")) {
  let visits = 0;
  button.addEventListener("click", () => {
    const labels = [...document.querySelectorAll(".label")];
    const found = labels.filter((label) => label.textContent === button.value && isShown(label));
    found[visits++ % found.length]?.focus();
  });
}
