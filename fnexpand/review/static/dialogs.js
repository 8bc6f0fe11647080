// Choosing from a list, and editing some text. Each resolves when its dialog closes.

import { $, closeness, fold, h } from "./parts.js";
import { read, reads } from "./reading.js";
import { file, frames } from "./session.js";

const MOST_CHOICES = 50;

/** Ask for one of the `{ name, note, hint }` that `search` gives for what is typed. A `readable` one is a frame. */
export function pick(title, placeholder, search) {
  const dialog = $("#picker");
  const input = $("#picker input");
  let choices, active;

  function activate(index) {
    active = Math.max(0, Math.min(index, choices.length - 1));
    const rows = dialog.querySelectorAll("[role=option]");
    rows.forEach((row, i) => row.setAttribute("aria-selected", i === active));
    rows[active]?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", `choice-${active}`);
  }

  return new Promise((resolve) => {
    const finish = (choice) => {
      dialog.close();
      resolve(choice);
    };
    const row = (choice, i) => {
      const text = h("div", h("strong", choice.name), h("span.hint", choice.hint), h("span.gloss.quiet", choice.note));
      const parts = choice.readable ? [reads(text, choice.name), h("span.button", "Choose")] : text;
      const element = h("li", { role: "option", id: `choice-${i}` }, parts);
      return Object.assign(element, { onclick: () => finish(choice) });
    };
    input.oninput = () => {
      choices = search(input.value.trim()).slice(0, MOST_CHOICES);
      const empty = h("li.quiet", { role: "presentation" }, "Nothing matches.");
      $("#choices").replaceChildren(...(choices.length ? choices.map(row) : [empty]));
      activate(0);
    };
    input.onkeydown = (event) => {
      if (event.key === "ArrowDown") activate(active + 1);
      else if (event.key === "ArrowUp") activate(active - 1);
      else if (event.key === "ArrowRight" && choices[active]?.readable && input.selectionStart === input.value.length) read(choices[active].name);
      else if (event.key === "Enter" && choices.length && !event.isComposing) finish(choices[active]);
      else return;
      event.preventDefault();
    };
    dialog.onclose = () => dialog.open || resolve(null);
    $("#picker-title").textContent = title;
    $("#picker > .quiet").hidden = !search("").some(({ readable }) => readable);
    Object.assign(input, { placeholder, value: "" });
    dialog.showModal();
    input.oninput();
  });
}

/** The choices that match, best first: by name, by all or the start of one of their `words`, then by their note. */
export function matching(choices, typed) {
  const query = fold(typed);
  if (!query) return choices;
  const terms = query.split(/\s+/);
  const holds = (text) => terms.every((term) => text.includes(term));
  const ranked = choices.map((choice) => {
    const name = fold(choice.name);
    const words = (choice.words ?? []).map((lu) => [lu, closeness(lu, query)]);
    const [word, begun] = [0, 1].map((wanted) => words.find(([, found]) => found === wanted)?.[0]);
    const starts = name.startsWith(query);
    const tests = [closeness(choice.name, query) === 0, word && starts, word, starts, holds(name), begun, holds(fold(choice.note))];
    return { ...choice, hint: word ?? begun ?? choice.hint, rank: tests.findIndex(Boolean) };
  });
  return ranked.filter(({ rank }) => rank >= 0).sort((a, b) => a.rank - b.rank);
}

export function draftChoice(draft) {
  const words = file.wordsOf(draft).map(({ lu }) => lu);
  return { name: draft.name, words, note: words.join(", "), hint: "draft", draft: draft.id };
}

/** Ask for any frame that `allows` lets through, or for one of `others`. */
export function pickFrame(title, allows, others = []) {
  const choices = [...frames.values()]
    .filter(allows)
    .map(({ name, definition, units }) => ({ name, note: definition, words: units, readable: true }))
    .concat(others);
  return pick(title, "A frame's name, a word in it, or part of its definition", (typed) => matching(choices, typed));
}

/**
 * Ask for a name, a definition and, if `values` has one, an example.
 * `submit` gets those that changed; if it throws, the dialog stays.
 */
export function edit(title, values, submit) {
  const dialog = $("#editor");
  const form = $("#editor form");
  const problem = $("#editor [role=alert]");
  const { name, definition, example } = form.elements;
  $("#editor-title").textContent = title;
  problem.textContent = "";
  name.value = values.name;
  definition.value = values.definition;
  example.value = values.example ?? "";
  example.parentElement.hidden = !("example" in values);
  const before = new FormData(form);
  const changes = () => [...new FormData(form)].filter(([key, value]) => value !== before.get(key));
  let saving = null;

  definition.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  };
  dialog.onkeydown = (event) => {
    if (event.key !== "Escape" || event.isComposing || !changes().length) return;
    event.preventDefault();
    problem.textContent = "This is not saved yet. Save it, or discard it with Cancel.";
  };
  $("#editor [type=button]").onclick = () => dialog.close();
  form.onsubmit = (event) => {
    event.preventDefault();
    const changed = changes();
    if (!changed.length) return dialog.close();
    saving ??= submit(Object.fromEntries(changed))
      .then(() => dialog.close(), (error) => (problem.textContent = error.message))
      .finally(() => (saving = null));
  };
  dialog.showModal();
  name.select();
  return new Promise((resolve) => (dialog.onclose = () => dialog.open || resolve(saving)));
}
