// The view of proposed LUs.

import { acceptConfident } from "./bulk.js";
import { draftChoice, edit, matching, pick, pickFrame } from "./dialogs.js";
import { sentences } from "./elements/sentences.js";
import { opinions } from "./opinions.js";
import { acts, button, closeness, counted, credit, fold, h, number, section, sign, title } from "./parts.js";
import { frameLink, frameOption, read } from "./reading.js";
import { file, request } from "./session.js";

export const name = "proposals";
export const noun = "proposal";
export const columns = ["Word and frame", "Uses", "Conf."];
export const records = () => file.proposals;

const NO_DEFINITION = document.querySelector("meta[name=no-definition]").content;

const STATUSES = {
  assigned: ({ status }) => status === "assigned",
  confident: ({ status, confidence }) => status === "assigned" && confidence >= 0.9,
  anomalous: ({ status }) => status === "anomalous",
  disputed: ({ disputed }) => disputed,
  dissent: ({ dissent }) => dissent,
  caveat: ({ id }) => file.caveats.has(id),
};

export const matches = (proposal, { status, pos }) => (!status || STATUSES[status](proposal)) && proposal.lu.endsWith(pos);

/** The list comes in order of worth. In another order, the heavier is first. */
export const weight = ({ keyness }, { order }) => (order === "keyness" && keyness) || 0;

/** A draft that nobody has looked at is only the clustering's guess, so it is not the word's place. */
function placeOf({ id, frame }) {
  const draft = file.draftOf.get(id);
  return frame ?? (draft && draft.decision !== "reject" && (draft.edited || draft.decision) ? draft.name : null);
}

/** By its name, and else by the frame that its row shows. */
export function rank(proposal, search) {
  const byName = closeness(proposal.lu, search);
  return byName < 0 && fold(`${proposal.lu} ${placeOf(proposal) ?? ""}`).includes(search) ? 3 : byName;
}

export function cells(proposal) {
  const { id, lu, decision, count, confidence, disputed } = proposal;
  const place = !disputed && placeOf(proposal);
  const lack = disputed ? "disputed" : count ? "anomalous" : "no frame";
  return [
    sign(decision, file.caveats.get(id)),
    h("span.words", h("strong", lu), " ", place ? h("span.quiet", place) : h("span.anomalous", lack)),
    h("span.number", number(count)),
    h("span.number.quiet", confidence.toFixed(2)),
  ];
}

export const acceptMany = (page) => acceptConfident(page, page.listed());

export function add(page) {
  return edit("Add a word, as snarf.v", { name: "", definition: "", example: "" }, async ({ name: lu, ...others }) => {
    const { proposals } = await page.change(`Added ${lu}`, "add", { lu, ...others });
    await page.open(name, proposals[0].id);
  });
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
  const frame = placeOf(proposal) ?? candidates[0]?.frame;

  const decide = (message, fields) => page.decide(message, "proposal", { id, ...fields });
  // A suggested definition comes along only where it replaces none.
  const accept = (frame, suggested) =>
    decide(`Accepted ${lu} in ${frame}`, { frame, ...(suggested && definition === NO_DEFINITION && { definition: suggested }) });
  const reject = () => decide(`Rejected ${lu}`, { decision: "reject" });
  const define = (definition) => page.change(`Edited ${lu}`, "proposal", { id, definition });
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
  const own = frame && !candidates.some((candidate) => candidate.frame === frame);
  const offered = [...(own ? [frame] : []), ...candidates.map(({ frame }) => frame)];
  const option = ({ frame: name, probability }, index) =>
    frameOption({ name, probability, chosen: name === frame }, index, { label: "Accept in", action: accept }, offered);

  return {
    body: [
      h(
        "div.summary",
        title(lu, decision, button("Edit", "e", rewrite, "plain")),
        h("p.definition", definition),
        facts(proposal, draft, page),
        file.caveats.has(id) && h("p.warning", file.caveats.get(id)),
        opinions(proposal, { accept, reject, define, draft: () => move(proposal, page) }),
      ),
      h("div.evidence", sentences(proposal, page)),
      h(
        "div.beside",
        own && section("Chosen frame", h("ol", option({ frame }, Infinity))),
        section("Candidate frames", candidates.length ? h("ol", candidates.map(option)) : h("p.quiet", "The scorer has not seen this word.")),
        frame && button("Read", "v", () => read(frame, offered), "plain"),
        button("Search all frames", "f", search, "plain"),
      ),
      section("Nearest lexical units in FrameNet", neighbours(proposal)),
    ],
    actions: [
      button(frame ? `Accept in ${frame}` : "Accept in…", "a", frame ? () => accept(frame) : search, "primary"),
      button("Reject", "r", reject),
      button("Move to draft", "m", () => move(proposal, page)),
      decision && button("Clear", "c", clear),
    ],
  };
}

function facts(proposal, draft, page) {
  const { status, count, confidence, anomaly_score, keyness, candidates } = proposal;
  const link = draft && acts(h("button.link", draft.name), () => page.open("drafts", draft.id));
  const scores = [
    status === "anomalous" && h("li.anomalous", "anomalous: no frame seems to fit"),
    h("li", counted(count, "use")),
    keyness && h("li", `keyness ${keyness.toFixed(1)}`),
    h("li", `confidence ${confidence.toFixed(2)}`),
    h("li", `anomaly score ${anomaly_score.toFixed(2)}`),
  ];
  return h(
    "ul.facts.quiet",
    count || candidates.length ? scores : h("li", "added by hand"),
    draft && h("li", "in the draft frame ", link),
    credit(proposal),
  );
}

function neighbours({ neighbours }) {
  if (!neighbours.length) return h("p.quiet", "The file lists none.");
  const row = ({ lu, frame, similarity }) =>
    h("li", h("span", lu), h("span", frameLink(frame)), h("span.number.quiet", similarity.toFixed(2)));
  return h("ul.neighbours", neighbours.map(row));
}
