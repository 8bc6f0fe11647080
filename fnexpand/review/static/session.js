// This tab's copy of the proposal file. It changes only on the server's word that the disk has.

const token = document.querySelector("meta[name=token]").content;

let placed = new Map();

export const file = {
  revision: "",
  proposals: new Map(),
  drafts: new Map(),
  draftOf: new Map(),
  /** By ID, why an accepted word or draft is not exported as it stands. */
  caveats: new Map(),
  /** A draft's members, and the other words that have it as their frame. */
  wordsOf: ({ name, members }) => [...new Set([...members.map((id) => file.proposals.get(id)), ...(placed.get(name) ?? [])])],
};

/** FrameNet's frames by name. */
export const frames = new Map();

/** A GET, or a POST where there is a body. A refusal is thrown with the server's own words. */
export async function request(path, body) {
  const post = body && { method: "POST", body: new URLSearchParams(body) };
  const response = await fetch(`/api/${path}`, { headers: { "X-Token": token }, ...post }).catch(() => {
    throw new Error("The server has stopped. Run fnexpand review again to go on.");
  });
  const reply = await response.json();
  if (!response.ok) throw Object.assign(new Error(reply.error), { status: response.status });
  return reply;
}

function take({ revision, proposals, removed = [], drafts, caveats }) {
  file.revision = revision;
  file.caveats = new Map(Object.entries(caveats));
  for (const id of removed) file.proposals.delete(id);
  for (const proposal of proposals) file.proposals.set(proposal.id, proposal);
  placed = Map.groupBy(file.proposals.values(), ({ frame }) => frame);
  if (!drafts) return;
  file.drafts = new Map(drafts.map((draft) => [draft.id, draft]));
  file.draftOf = new Map(drafts.flatMap((draft) => draft.members.map((id) => [id, draft])));
}

/** Catch up with other tabs and programs, and say whether they changed anything. */
export async function refresh() {
  const reply = await request(`file?have=${file.revision}`);
  if (reply.revision === file.revision) return false;
  file.proposals.clear();
  take(reply);
  return true;
}

export async function save(action, fields) {
  const reply = await request(action, fields);
  if (reply.previous === file.revision) take(reply);
  else await refresh();
  return reply;
}

export async function loadFrames() {
  for (const frame of await request("frames")) frames.set(frame.name, frame);
}
