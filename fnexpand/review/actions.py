"""What each request of the page does to a proposal file. A field that is absent stays as it is."""

from collections.abc import Callable, Mapping

from fnexpand.proposals.decisions import edits
from fnexpand.proposals.names import FrameNames
from fnexpand.proposals.records import ProposalFile

Form = Mapping[str, str]


def _proposal(file: ProposalFile, form: Form, frames: FrameNames) -> ProposalFile:
    if "lu" in form:
        file = edits.rename(file, form["id"], form["lu"])
    if "definition" in form:
        file = edits.redefine(file, form["id"], form["definition"])
    if "frame" in form:
        file = edits.take_frame(file, form["id"], form["frame"], frames)
    if "decision" in form:
        file = edits.decide(file, form["id"], form["decision"])
    return file


def _draft(file: ProposalFile, form: Form, frames: FrameNames) -> ProposalFile:
    if "name" in form:
        file = edits.rename_draft(file, form["id"], form["name"], frames)
    if "definition" in form:
        file = edits.redefine_draft(file, form["id"], form["definition"])
    if "parent" in form:
        file = edits.choose_parent(file, form["id"], form["parent"], frames)
    if "decision" in form:
        file = edits.decide_draft(file, form["id"], form["decision"])
    return file


def _move(file: ProposalFile, form: Form, frames: FrameNames) -> ProposalFile:
    return edits.move(file, [form["id"]], form.get("draft"))


def _create(file: ProposalFile, form: Form, frames: FrameNames) -> ProposalFile:
    members = [form["member"]] if "member" in form else []
    definition = form.get("definition", "")
    return edits.create_frame(file, form["name"], frames, definition=definition, members=members)


def _delete(file: ProposalFile, form: Form, frames: FrameNames) -> ProposalFile:
    return edits.delete_draft(file, form["id"])


ACTIONS: Mapping[str, Callable[[ProposalFile, Form, FrameNames], ProposalFile]] = {
    "proposal": _proposal,
    "draft": _draft,
    "move": _move,
    "create": _create,
    "delete": _delete,
}
