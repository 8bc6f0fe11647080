// A draft's own frame elements and its relations: showing them, and the dialog that defines them.

import { $, fold, h } from "./parts.js";
import { frameLink } from "./reading.js";
import { file, frames, request } from "./session.js";

const spaced = (name) => name.replaceAll("_", " ");

/** What a draft has, given the `elements` that an export would give it. */
export function structure({ elements: own, relations }, elements) {
  const element = ({ name, core, definition }) => h("li", h(core ? "strong" : "span", name), h("span.quiet", core ? " core " : " "), definition);
  const relation = ({ type, parent, child, elements }) => {
    const other = parent || child;
    const pairs = Object.entries(elements).map((pair) => pair.join(" → "));
    return h("li", `${spaced(type)}, with the ${parent ? "parent" : "child"} `, frames.has(other) ? frameLink(other) : other, h("span.quiet", " ", pairs.join(", ")));
  };
  const borrowed = h("p.quiet", `It has no elements of its own, so it gets provisional ones: ${elements.map(({ name }) => name).join(", ")}.`);
  return [own.length ? h("ul.structure", own.map(element)) : borrowed, h("ul.structure", relations.map(relation))];
}

/** Ask for a draft's elements and relations. If `submit` throws, the dialog stays. */
export function define(draft, submit) {
  const dialog = $("#structure");
  const problem = $("#structure [role=alert]");
  const elements = draft.elements.map((element) => ({ ...element }));
  const formerNames = new Map(elements.map((element) => [element, element.name]));
  // A mapping is kept by the element and not by its name, so that it follows a renaming.
  const relations = draft.relations.map(({ type, parent, child, elements: pairs }) => ({
    type,
    role: parent ? "parent" : "child",
    other: parent || child,
    theirs: [],
    pairs: new Map(Object.entries(pairs).map(([name, theirs]) => [elements.find((e) => e.name === name) ?? { name, borrowed: true }, theirs])),
  }));
  const named = () => elements.filter(({ name }) => name.trim());
  const begun = () => elements.filter(({ name, definition }) => (name + definition).trim());
  const written = () =>
    JSON.stringify({
      elements: begun(),
      former: begun().map((element) => formerNames.get(element) ?? ""),
      relations: relations.map(({ type, role, other, pairs }) => {
        const kept = [...pairs].filter(([ours, theirs]) => theirs && (ours.borrowed ? !named().length : named().includes(ours)));
        return { type, [role]: other, elements: Object.fromEntries(kept.map(([ours, theirs]) => [ours.name, theirs])) };
      }),
    });
  const before = written();

  function field(tag, label, record, key, then, ...children) {
    const element = h(tag, { "aria-label": label }, ...children);
    if (tag === "input") element.placeholder = label;
    return Object.assign(element, { value: record[key], oninput: () => ((record[key] = element.value), then?.()) });
  }
  const option = (value, label = value) => h("option", { value }, label);
  const remove = (label, items, item) =>
    Object.assign(h("button.button.plain", { type: "button", "aria-label": label }, "✕"), { onclick: () => (items.splice(items.indexOf(item), 1), draw()) });

  function elementRow(element) {
    const core = Object.assign(h("input", { type: "checkbox" }), { checked: element.core, onchange: () => (element.core = core.checked) });
    return h(
      "li.element",
      field("input", "Element", element, "name", () => relations.forEach(drawPairs)),
      h("label", core, " core"),
      field("input", "Its definition", element, "definition"),
      remove("Remove the element", elements, element),
    );
  }

  function drawPairs({ box, theirs, pairs }) {
    const choices = () => theirs.map(({ name, core }) => option(name, core ? `${name} (core)` : name));
    const pair = (ours) => {
      const menu = h("select", { "aria-label": `Map ${ours.name} to` }, option("", "nothing"), choices());
      return h("label", `${ours.name} → `, Object.assign(menu, { value: pairs.get(ours) ?? "", onchange: () => pairs.set(ours, menu.value) }));
    };
    box.replaceChildren(...(theirs.length ? named().map(pair) : []));
  }

  async function lookUp(relation) {
    const typed = relation.other;
    const name = others.find((other) => fold(other) === fold(typed));
    const theirs = name ? await request(`elements?name=${encodeURIComponent(name)}`).catch((error) => ((problem.textContent = error.message), [])) : [];
    if (relation.other !== typed) return;
    relation.theirs = theirs;
    for (const [ours, mapped] of relation.pairs) {
      if (theirs.length && !theirs.some(({ name }) => name === mapped)) relation.pairs.delete(ours);
    }
    drawPairs(relation);
  }

  function relationRow(relation) {
    const other = field("input", "Related frame", relation, "other", () => lookUp(relation));
    other.setAttribute("list", "frame-names");
    relation.box = h("div.pairs");
    drawPairs(relation);
    return h(
      "li.relation",
      field("select", "Type", relation, "type", null, [...$("#relation-types").options].map(({ value }) => option(value, spaced(value)))),
      field("select", "The other frame is the", relation, "role", null, option("parent", "with the parent"), option("child", "with the child")),
      other,
      remove("Remove the relation", relations, relation),
      relation.box,
    );
  }

  function draw() {
    $("#elements").replaceChildren(...elements.map(elementRow));
    $("#relations").replaceChildren(...relations.map(relationRow));
  }
  function append(items, item, list) {
    items.push(item);
    draw();
    $(`${list} li:last-child input`).focus();
  }

  const others = [...[...file.drafts.values()].map(({ name }) => name), ...frames.keys()].filter((name) => name !== draft.name);
  let saving = null;
  $("#frame-names").replaceChildren(...others.map((name) => option(name, "")));
  $("#structure-title").textContent = `Elements and relations of ${draft.name}`;
  $("#add-element").onclick = () => append(elements, { name: "", core: true, definition: "" }, "#elements");
  $("#add-relation").onclick = () => append(relations, { type: "Inheritance", role: "parent", other: "", theirs: [], pairs: new Map() }, "#relations");
  $("#structure [name=cancel]").onclick = () => dialog.close();
  dialog.onkeydown = (event) => {
    if (event.key !== "Escape" || event.isComposing || written() === before) return;
    event.preventDefault();
    problem.textContent = "This is not saved yet. Save it, or discard it with Cancel.";
  };
  $("#structure form").onsubmit = (event) => {
    event.preventDefault();
    if (written() === before) return dialog.close();
    saving ??= submit(written())
      .then(() => dialog.close(), (error) => (problem.textContent = error.message))
      .finally(() => (saving = null));
  };
  problem.textContent = "";
  draw();
  relations.forEach(lookUp);
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => dialog.open || resolve(saving)));
}
