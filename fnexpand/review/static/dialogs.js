// The two questions that the page asks. Each resolves when its dialog closes.

import { $, fold, h } from "./parts.js";
import { file, frames } from "./session.js";

const MOST_CHOICES = 50;

/** Ask for one of the `{ name, note, hint }` that `search` gives for what is typed. */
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
      const parts = [h("strong", choice.name), h("span.hint", choice.hint), h("span.gloss.quiet", choice.note)];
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
      else if (event.key === "Enter" && choices.length && !event.isComposing) finish(choices[active]);
      else return;
      event.preventDefault();
    };
    dialog.onclose = () => dialog.open || resolve(null);
    $("#picker-title").textContent = title;
    Object.assign(input, { placeholder, value: "" });
    dialog.showModal();
    input.oninput();
  });
}

/** The choices that match, best first: by name, by one of their `words`, then by their note. */
export function matching(choices, typed) {
  const query = fold(typed);
  if (!query) return choices;
  const terms = query.split(/\s+/);
  const holds = (text) => terms.every((term) => text.includes(term));
  const ranked = choices.map((choice) => {
    const name = fold(choice.name);
    const word = choice.words?.find((lu) => [lu, lu.replace(/\.\w+$/, "")].map(fold).includes(query));
    const starts = name.startsWith(query);
    const tests = [name === query, word && starts, word, starts, holds(name), holds(fold(choice.note))];
    return { ...choice, hint: word ?? choice.hint, rank: tests.findIndex(Boolean) };
  });
  return ranked.filter(({ rank }) => rank >= 0).sort((a, b) => a.rank - b.rank);
}

export function draftChoice({ id, name, members }) {
  const words = members.map((member) => file.proposals.get(member).lu);
  return { name, words, note: words.join(", "), hint: "draft", draft: id };
}

/** Ask for any frame that `allows` lets through, or for one of `others`. */
export function pickFrame(title, allows, others = []) {
  const choices = [...frames.values()]
    .filter(allows)
    .map(({ name, definition, units }) => ({ name, note: definition, words: units }))
    .concat(others);
  return pick(title, "A frame's name, a word in it, or part of its definition", (typed) => matching(choices, typed));
}

/** Ask for a name and a definition. `submit` gets those that changed; if it throws, the dialog stays. */
export function edit(title, values, submit) {
  const dialog = $("#editor");
  const form = $("#editor form");
  const problem = $("#editor [role=alert]");
  const { name, definition } = form.elements;
  $("#editor-title").textContent = title;
  problem.textContent = "";
  name.value = values.name;
  definition.value = values.definition;
  const before = new FormData(form);
  let saving = null;

  definition.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  };
  $("#editor [type=button]").onclick = () => dialog.close();
  form.onsubmit = (event) => {
    event.preventDefault();
    const changed = [...new FormData(form)].filter(([key, value]) => value !== before.get(key));
    if (!changed.length) return dialog.close();
    saving ??= submit(Object.fromEntries(changed))
      .then(() => dialog.close(), (error) => (problem.textContent = error.message))
      .finally(() => (saving = null));
  };
  dialog.showModal();
  name.select();
  return new Promise((resolve) => (dialog.onclose = () => dialog.open || resolve(saving)));
}
