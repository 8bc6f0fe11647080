// Accepting many proposals in one edit, once a random sample of them has been shown.

import { $, counted, h, sentence } from "./parts.js";
import { frameLink } from "./reading.js";
import { frames, request } from "./session.js";

const SAMPLE = 8;

/** Save each word under the frame that was shown for it. */
export function acceptAll(page, words, frameOf) {
  const byFrame = [...Map.groupBy(words, frameOf)].map(([frame, some]) => [frame, some.map(({ id }) => id)]);
  return page.change(`Accepted ${counted(words.length, "word")}`, "bulk", { words: JSON.stringify(Object.fromEntries(byFrame)) });
}

function sampleOf(words) {
  const left = [...words];
  return Array.from({ length: Math.min(SAMPLE, left.length) }, () => left.splice(Math.random() * left.length, 1)[0]);
}

export async function acceptConfident(page, listed) {
  const dialog = $("#bulk");
  const confidence = $("#confidence");
  const { another, accept } = $("#bulk form:last-of-type").elements;
  const open = listed.filter((p) => !p.decision && !p.disputed && p.status === "assigned" && frames.get(p.frame)?.lexical);
  let words;

  async function draw() {
    const drawn = (words = open.filter((p) => p.confidence >= confidence.valueAsNumber));
    const doubted = drawn.filter(({ dissent }) => dissent).length;
    accept.disabled = true;
    accept.textContent = `Accept ${counted(drawn.length, "word")}`;
    $("#bulk .count").textContent = drawn.length
      ? `A random sample of the ${counted(drawn.length, "undecided word")} in the list.${doubted ? ` A model differs on ${doubted}.` : ""}`
      : "No undecided word in the list has a frame and that confidence.";
    const sample = await Promise.all(sampleOf(drawn).map(({ id }) => request(`proposal?id=${encodeURIComponent(id)}`)));
    if (drawn !== words) return;
    const row = ({ lu, frame, confidence, examples, definition }) =>
      h(
        "li",
        h("p.spaced", h("strong", lu), frameLink(frame), h("span.quiet", confidence.toFixed(2))),
        examples.length ? sentence(examples[0]) : h("p.quiet", definition),
      );
    $("#bulk ul").replaceChildren(...sample.map(row));
    accept.disabled = !drawn.length;
  }

  confidence.oninput = another.onclick = () => draw().catch((error) => ($("#bulk .count").textContent = error.message));
  await draw();
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => (dialog.onclose = resolve));
  if (dialog.returnValue === "accept") await acceptAll(page, words, ({ frame }) => frame);
}
