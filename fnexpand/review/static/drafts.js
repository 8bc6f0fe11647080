// The view of draft frames.

import { edit, matching, pick, pickFrame } from "./dialogs.js";
import { acts, button, counted, fold, frameOption, h, number, section, sentence, sign, title } from "./parts.js";
import { move } from "./proposals.js";
import { file, frames, request } from "./session.js";

export const name = "drafts";
export const noun = "draft frame";
export const columns = ["Draft and members", "Words", "Uses"];
export const records = () => file.drafts;

const membersOf = (draft) => draft.members.map((id) => file.proposals.get(id));
const wordsOf = (draft) => membersOf(draft).map(({ lu }) => lu).join(", ");
const usesOf = (draft) => membersOf(draft).reduce((sum, { count }) => sum + count, 0);

export const matches = (draft, { search }) => fold(`${draft.name} ${wordsOf(draft)}`).includes(search);

export function cells(draft) {
  return [
    sign(draft.decision),
    h("span.words", h("strong", draft.name), " ", h("span.quiet", wordsOf(draft))),
    h("span.number", number(draft.members.length)),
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
  const { name, decision, definition, parents } = draft;
  const members = await request(`members?id=${encodeURIComponent(id)}`);

  const change = (message, fields) => page.change(message, "draft", { id, ...fields });
  const decide = (verb, decision) => page.decide(`${verb} ${name}`, "draft", { id, decision });
  const adopt = (parent) => change(`Made ${parent} the parent of ${name}`, { parent });
  const search = async () => {
    const choice = await pickFrame(`Choose the parent of ${name}`, () => true);
    if (choice) await adopt(choice.name);
  };
  const rewrite = () =>
    edit(`Edit ${name}`, { name, definition }, (fields) => change(`Edited ${fields.name ?? name}`, fields));
  const option = (name, index) => {
    const shown = { name, definition: frames.get(name)?.definition ?? "", chosen: index === 0 };
    return frameOption(shown, index, () => adopt(name));
  };

  return {
    body: [
      h(
        "div.summary",
        title(name, decision, button("Edit", "e", rewrite, "plain")),
        definition ? h("p.definition", definition) : h("p.definition.quiet", "This frame has no definition yet."),
        h("ul.facts.quiet", h("li", counted(members.length, "member")), h("li", counted(usesOf(draft), "use"))),
      ),
      section(
        "Members",
        h("ul.members", members.map((proposal) => member(proposal, draft, page))),
        button("Add a member", "m", () => addMember(draft, page), "plain"),
      ),
      h(
        "div.beside",
        section(
          "Parent frame",
          parents.length ? h("ol", parents.map(option)) : h("p.quiet", "Choose a frame to inherit frame elements from."),
        ),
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
  const remove = () => page.change(`Took ${lu} out of ${draft.name}`, "move", { id });
  const named = (element) => Object.assign(element, { ariaLabel: `${element.textContent} ${lu}` });
  return h(
    "li",
    h(
      "div",
      sign(decision),
      acts(h("button.link", lu), () => page.open("proposals", id)),
      h("span.quiet", counted(count, "use"), frame && `, placed in ${frame}`),
      named(button("Move", "", () => move(proposal, page), "plain")),
      named(button("Remove", "", remove, "plain")),
    ),
    examples.length ? sentence(examples[0]) : h("p.quiet", definition),
  );
}

async function addMember(draft, page) {
  const choices = [...file.proposals.values()]
    .filter(({ id }) => file.draftOf.get(id) !== draft)
    .sort((a, b) => Boolean(a.frame) - Boolean(b.frame))
    .map(({ id, lu, frame }) => ({ id, name: lu, note: frame ?? file.draftOf.get(id)?.name ?? "anomalous" }));
  const choice = await pick(`Add a member to ${draft.name}`, "A proposed word", (typed) => matching(choices, typed));
  if (choice) await page.change(`Moved ${choice.name} to ${draft.name}`, "move", { id: choice.id, draft: draft.id });
}
