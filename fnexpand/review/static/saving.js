// Saving an edit, saying what came of it, and this tab's edits that can be undone.

import { $, counted } from "./parts.js";
import { file, save } from "./session.js";

const run = $("meta[name=run]").content;
const undos = sessionStorage.run === run ? JSON.parse(sessionStorage.undos) : [];

function remember() {
  Object.assign(sessionStorage, { run, undos: JSON.stringify(undos) });
  $("#undo").disabled = !undos.length;
}
remember();

export function forgetUndos() {
  undos.length = 0;
  remember();
}

export function report({ message = "", notice = "", problem = "" }) {
  $("#saved").textContent = message;
  $("#notice").textContent = notice;
  $("#problem").textContent = problem;
}

/** Save, and give the reply with a `notice` of what the export will now lack. */
async function saveNoting(action, fields) {
  const { caveats } = file;
  const accepted = [...file.proposals.values()].filter(({ decision }) => decision === "accept");
  $("#saved").textContent = "Saving…";
  const reply = await save(action, fields).catch((error) => {
    $("#saved").textContent = "Not saved";
    throw error;
  });
  const fresh = [...file.caveats].filter(([id, text]) => id === fields.id || caveats.get(id) !== text);
  const [id, text] = fresh.find(([id]) => id === fields.id) ?? fresh[0] ?? [];
  const withdrawn = accepted.filter(({ id }) => file.proposals.get(id)?.decision === "");
  const moved = ["move", "create"].includes(action) && file.proposals.get(fields.id ?? fields.member);
  const notices = [
    text && [file.proposals.get(id)?.lu, text].filter(Boolean).join(" · "),
    fresh.length > 1 && `The list marks ${counted(fresh.length - 1, "other")} with a “!”.`,
    ["move", "create", "remove", "delete"].includes(action) && withdrawn.length > 0 &&
      `${withdrawn.length > 1 ? `${withdrawn.length} accepted words are` : `${withdrawn[0].lu} is`} undecided again.`,
    moved?.decision === "accept" && `${moved.lu} stays accepted in ${moved.frame}.`,
  ];
  return { ...reply, notice: notices.filter(Boolean).join(" ") };
}

/** `place` is what an undo returns to and says. */
export async function saveEdit(action, fields, place) {
  const reply = await saveNoting(action, fields);
  undos.push({ revision: reply.revision, ...place });
  remember();
  return reply;
}

/** An undo that fails is kept for another try, unless the server says that it can never succeed. */
export async function undoEdit() {
  const last = undos.at(-1);
  const drop = () => (undos.pop(), remember());
  const { notice } = await saveNoting("undo", { revision: last.revision }).catch((error) => {
    if (error.status !== 409) throw error;
    drop();
    throw new Error(`${error.message} “${last.message}” stands${undos.length ? ", and Undo now takes back the edit before it" : ""}.`);
  });
  drop();
  return { ...last, notice };
}
