// The view of draft frames.

import { acceptAll } from "./bulk.js";
import { edit, matching, pick, pickFrame } from "./dialogs.js";
import { DECISIONS, acts, button, closeness, counted, credit, h, number, section, sentence, sign, title } from "./parts.js";
import { move } from "./proposals.js";
import { frameOption, read } from "./reading.js";
import { file, frames, request } from "./session.js";
import { define, structure } from "./structure.js";

export const name = "drafts";
export const noun = "draft frame";
export const columns = ["Draft and members", "Words", "Uses"];
export const records = () => file.drafts;

const namesIn = (draft) => file.wordsOf(draft).map(({ lu }) => lu);
const usesOf = (draft) => file.wordsOf(draft).reduce((sum, { count }) => sum + count, 0);

export const matches = () => true;
export const weight = () => 0;

export function rank(draft, search) {
  const found = [draft.name, ...namesIn(draft)].map((name) => closeness(name, search)).filter((rank) => rank >= 0);
  return found.length ? Math.min(...found) : -1;
}

export function cells(draft) {
  return [
    sign(draft.decision, file.caveats.get(draft.id)),
    h("span.words", h("strong", draft.name), " ", h("span.quiet", namesIn(draft).join(", "))),
    h("span.number", number(namesIn(draft).length)),
    h("span.number.quiet", number(usesOf(draft))),
  ];
}

export function create(page) {
  return edit("New frame", { name: "", definition: "" }, async (fields) => {
    const before = file.drafts;
    await page.change(`Created ${fields.name}`, "create", fields);
    await page.open(name, [...file.drafts.keys()].find((id) => !before.has(id)));
  });
}

export async function detail(id, page) {
  const draft = file.drafts.get(id);
  const { name, decision, definition, relations } = draft;
  const { words: members, suggested, elements, warnings } = await request(`draft?id=${encodeURIComponent(id)}`);
  const open = file.wordsOf(draft).filter((word) => !word.decision && !word.disputed && [null, name].includes(word.frame));
  const parent = relations.find(({ type, parent }) => type === "Inheritance" && parent)?.parent;
  const own = frames.has(parent) && !suggested.includes(parent);
  const offered = [...(own ? [parent] : []), ...suggested];

  const change = (message, fields) => page.change(message, "draft", { id, ...fields });
  const decide = (verb, decision) => page.decide(`${verb} ${name}`, "draft", { id, decision });
  const adopt = (parent) => change(`Made ${parent} the parent of ${name}`, { parent });
  const search = async () => {
    const choice = await pickFrame(`Choose the parent of ${name}`, () => true);
    if (choice) await adopt(choice.name);
  };
  const rewrite = () =>
    edit(`Edit ${name}`, { name, definition }, (fields) => change(`Edited ${fields.name ?? name}`, fields));
  const shape = () => define(draft, (structure) => change(`Saved the elements and relations of ${name}`, { structure }));
  const option = (name, index) =>
    frameOption({ name, chosen: name === parent }, index, { label: "Inherit from", action: adopt }, offered);

  return {
    body: [
      h(
        "div.summary",
        title(name, decision, button("Edit", "e", rewrite, "plain")),
        definition ? h("p.definition", definition) : h("p.definition.quiet", "This frame has no definition yet."),
        h(
          "ul.facts.quiet",
          h("li", counted(members.length, "member")),
          h("li", counted(usesOf(draft), "use")),
          parent ? h("li", `inherits from ${parent}`) : !draft.elements.length && h("li.anomalous", "no parent is chosen"),
          credit(draft),
        ),
        file.caveats.has(id) && h("p.warning", file.caveats.get(id)),
        warnings.map((warning) => h("p.warning", warning)),
      ),
      section(
        "Members",
        h("ul.members", members.map((proposal) => member(proposal, draft, page))),
        button("Add a member", "m", () => addMember(draft, page), "plain"),
        open.length > 0 && button(`Accept the ${number(open.length)} undecided`, "b", () => acceptAll(page, open, () => name), "plain"),
      ),
      h(
        "div.beside",
        section("Elements and relations", ...structure(draft, elements), button("Define", "s", shape, "plain")),
        own && section("Parent frame", h("ol", option(parent, Infinity))),
        section(
          "Suggested parents",
          suggested.length ? h("ol", suggested.map(option)) : h("p.quiet", "Search for a frame to inherit frame elements from."),
        ),
        offered.length > 0 && button("Read", "v", () => read(parent ?? offered[0], offered), "plain"),
        button("Search all frames", "f", search, "plain"),
      ),
    ],
    actions: [
      button("Accept frame", "a", () => decide("Accepted", "accept"), "primary"),
      button("Reject", "r", () => decide("Rejected", "reject")),
      button("New frame", "n", () => create(page)),
      button("Delete", "x", () => page.decide(`Deleted ${name}`, "delete", { id })),
      decision && button("Clear", "c", () => change(`Cleared the decision on ${name}`, { decision: "" })),
    ],
  };
}

function member(proposal, draft, page) {
  const { id, lu, frame, decision, count, examples, definition } = proposal;
  const remove = () => page.change(`Took ${lu} out of ${draft.name}`, "remove", { id, draft: draft.id });
  const accept = () => page.change(`Accepted ${lu} in ${draft.name}`, "proposal", { id, frame: draft.name });
  const here = decision === "accept" && frame === draft.name;
  const named = (element) => Object.assign(element, { ariaLabel: `${element.textContent} ${lu}` });
  return h(
    "li",
    h(
      "div",
      sign(decision, file.caveats.get(id)),
      acts(h("button.link", lu), () => page.open("proposals", id)),
      h("span.quiet", counted(count, "use"), ", ", standing(file.proposals.get(id), draft)),
      !here && named(button("Accept", "", accept, "plain")),
      named(button("Move", "", () => move(proposal, page), "plain")),
      named(button("Remove", "", remove, "plain")),
    ),
    examples.length ? sentence(examples[0]) : h("p.quiet", definition),
  );
}

/** What has been decided on a word, and in which frame if not in this draft. */
function standing({ decision, frame, disputed }, draft) {
  const state = disputed ? "disputed" : DECISIONS[decision].toLowerCase();
  return frame && frame !== draft.name && decision !== "reject" ? `${state} in ${frame}` : state;
}

async function addMember(draft, page) {
  const choices = [...file.proposals.values()]
    .filter(({ id }) => file.draftOf.get(id) !== draft)
    .sort((a, b) => Boolean(a.decision) - Boolean(b.decision) || Boolean(a.frame) - Boolean(b.frame))
    .map(({ id, lu, frame, decision }) => ({
      id,
      name: lu,
      hint: decision && DECISIONS[decision].toLowerCase(),
      note: frame ?? file.draftOf.get(id)?.name ?? "anomalous",
    }));
  const choice = await pick(`Add a member to ${draft.name}`, "A proposed word", (typed) => matching(choices, typed));
  if (choice) await page.change(`Moved ${choice.name} to ${draft.name}`, "move", { id: choice.id, draft: draft.id });
}
