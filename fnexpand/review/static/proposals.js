// The view of proposed LUs.

import { draftChoice, edit, matching, pick, pickFrame } from "./dialogs.js";
import { acts, breakable, button, counted, fold, frameOption, h, number } from "./parts.js";
import { section, sentence, sign, title } from "./parts.js";
import { file, frames, request } from "./session.js";

export const name = "proposals";
export const noun = "proposal";
export const columns = ["Word and frame", "Uses", "Conf."];
export const records = () => file.proposals;

export function matches(proposal, { search, status, pos }) {
  const frame = proposal.frame ?? file.draftOf.get(proposal.id)?.name ?? "";
  const confident = proposal.status === "assigned" && proposal.confidence >= 0.9;
  return (
    (!status || (status === "confident" ? confident : proposal.status === status)) &&
    proposal.lu.endsWith(pos) &&
    (!search || fold(`${proposal.lu} ${frame}`).includes(search))
  );
}

export function cells({ id, lu, frame, decision, count, confidence }) {
  const draft = file.draftOf.get(id);
  const place = frame ?? (draft?.decision === "accept" ? draft.name : null);
  return [
    sign(decision),
    h("span.words", h("strong", lu), " ", place ? h("span.quiet", place) : h("span.anomalous", "anomalous")),
    h("span.number", number(count)),
    h("span.number.quiet", confidence.toFixed(2)),
  ];
}

/** Ask which draft a proposal belongs in, and move it there. */
export async function move({ id, lu }, page) {
  const own = file.draftOf.get(id);
  const drafts = [...file.drafts.values()].filter((draft) => draft !== own).map(draftChoice);
  const choice = await pick(`Move ${lu} to a draft frame`, "A draft's name or member, or a new name", (typed) => {
    const found = matching(drafts, typed);
    const isNew = typed && !found.some((draft) => fold(draft.name) === fold(typed));
    const create = { name: `Create “${typed}”`, note: `A new frame, with ${lu} as its first member`, typed };
    return isNew ? [...found.slice(0, 20), create] : found;
  });
  if (!choice) return;
  if (choice.draft) await page.change(`Moved ${lu} to ${choice.name}`, "move", { id, draft: choice.draft });
  else await page.change(`Created ${choice.typed} for ${lu}`, "create", { name: choice.typed, member: id });
}

export async function detail(id, page) {
  const proposal = await request(`proposal?id=${encodeURIComponent(id)}`);
  const { lu, decision, definition, candidates } = proposal;
  const draft = file.draftOf.get(id);
  // A draft that nobody has looked at is only the clustering's guess, so it is not the default.
  const inDraft = !proposal.frame && draft && draft.decision !== "reject" && (draft.edited || draft.decision);
  const frame = inDraft ? draft.name : (proposal.frame ?? candidates[0]?.frame);

  const decide = (message, fields) => page.decide(message, "proposal", { id, ...fields });
  const accept = (name) => decide(`Accepted ${lu} in ${name}`, { frame: name });
  const search = async () => {
    const drafts = [...file.drafts.values()].filter((draft) => draft.decision === "accept").map(draftChoice);
    const choice = await pickFrame(`Accept ${lu} in another frame`, ({ lexical }) => lexical, drafts);
    if (choice) await accept(choice.name);
  };
  const rewrite = () =>
    edit(`Edit ${lu}`, { name: lu, definition }, ({ name, ...others }) =>
      page.change(`Edited ${name ?? lu}`, "proposal", { id, ...others, ...(name && { lu: name }) }),
    );
  const clear = () => page.change(`Cleared the decision on ${lu}`, "proposal", { id, decision: "" });
  const option = ({ frame: name, probability }, index) => {
    const { definition } = frames.get(name) ?? (name === draft?.name ? draft : { definition: "" });
    const shown = { name, definition, probability, chosen: name === frame };
    return frameOption(shown, index, () => accept(name));
  };
  const own = frame && !candidates.some((candidate) => candidate.frame === frame);

  return {
    body: [
      h(
        "div.summary",
        title(lu, decision, button("Edit", "e", rewrite, "plain")),
        h("p.definition", definition),
        facts(proposal, draft, page),
      ),
      section("Sentences", examples(proposal)),
      h(
        "div.beside",
        own && section("Chosen frame", h("ol", option({ frame }, Infinity))),
        section("Candidate frames", h("ol", candidates.map(option))),
        button("Search all frames", "f", search, "plain"),
      ),
      section("Nearest lexical units in FrameNet", neighbours(proposal)),
    ],
    actions: [
      button(frame ? `Accept in ${frame}` : "Accept in…", "a", frame ? () => accept(frame) : search, "primary"),
      button("Reject", "r", () => decide(`Rejected ${lu}`, { decision: "reject" })),
      button("Move to draft", "m", () => move(proposal, page)),
      decision && button("Clear", "c", clear),
    ],
  };
}

function facts({ status, frame, decision, count, confidence, anomaly_score }, draft, page) {
  const link = draft && acts(h("button.link", draft.name), () => page.open("drafts", draft.id));
  const waits = !frame && decision === "accept" && draft?.decision !== "accept";
  return h(
    "ul.facts.quiet",
    status === "anomalous" && h("li.anomalous", "anomalous: no frame seems to fit"),
    h("li", counted(count, "use")),
    h("li", `confidence ${confidence.toFixed(2)}`),
    h("li", `anomaly score ${anomaly_score.toFixed(2)}`),
    draft && h("li", "in the draft frame ", link),
    waits && h("li.anomalous", draft ? "exported once that draft is accepted" : "needs a frame to be exported"),
  );
}

function examples({ examples }) {
  if (!examples.length) return h("p.quiet", "The file has no sentences for this word.");
  // One source for several sentences in a row is named once, after the last.
  const source = ({ source }, i) => source !== examples[i + 1]?.source && h("p.source.quiet", source);
  return h("ul.examples", examples.map((example, i) => h("li", sentence(example), source(example, i))));
}

function neighbours({ neighbours }) {
  if (!neighbours.length) return h("p.quiet", "The file lists none.");
  const row = ({ lu, frame, similarity }) =>
    h("li", h("span", lu), h("span.quiet", breakable(frame)), h("span.number.quiet", similarity.toFixed(2)));
  return h("ul.neighbours", neighbours.map(row));
}
