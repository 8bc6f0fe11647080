"""What each request of the page does to a proposal file. A field that is absent stays as it is."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pydantic import TypeAdapter, ValidationError

from fnexpand.errors import InputError
from fnexpand.lexicon.new_frames import NewElement, NewRelation
from fnexpand.proposals.decisions import edits, sentences
from fnexpand.proposals.gathering.examples import without_example
from fnexpand.proposals.names import FrameNames
from fnexpand.proposals.records import ProposalFile
from fnexpand.records import Element
from fnexpand.review.elements.renaming import carried_over

Form = Mapping[str, str]

_WORDS_BY_FRAME = TypeAdapter(dict[str, list[str]])
_ELEMENTS = TypeAdapter(list[Element])


@dataclass(frozen=True)
class _Structure:
    elements: list[NewElement]
    relations: list[NewRelation]
    former: list[str] = field(default_factory=list)


_STRUCTURE = TypeAdapter(_Structure)


@dataclass(frozen=True)
class Actions:
    NAMES = (
        *("proposal", "bulk", "add", "sentence", "drop"),
        *("draft", "move", "remove", "create", "delete"),
    )

    frames: FrameNames
    reviewer: str

    def proposal(self, file: ProposalFile, form: Form) -> ProposalFile:
        if "lu" in form:
            file = edits.rename(file, form["id"], form["lu"])
        if "definition" in form:
            file = edits.redefine(file, form["id"], form["definition"])
        if "frame" in form:
            file = edits.take_frame(file, form["id"], form["frame"], self.frames, self.reviewer)
        if "decision" in form:
            file = edits.decide(file, form["id"], form["decision"], self.reviewer)
        return file

    def bulk(self, file: ProposalFile, form: Form) -> ProposalFile:
        """The page names each word and its frame, so nothing is accepted that it did not list."""
        try:
            words = _WORDS_BY_FRAME.validate_json(form["words"])
        except ValidationError:
            raise InputError("The words must be lists of IDs, by frame.") from None
        return edits.accept_undecided(file, words, self.frames, self.reviewer)

    def add(self, file: ProposalFile, form: Form) -> ProposalFile:
        return edits.add_word(file, form["lu"], form.get("definition", ""), form.get("example", ""))

    def sentence(self, file: ProposalFile, form: Form) -> ProposalFile:
        """The form has all the elements that the reviewer passes, or else withdraws the check."""
        if "elements" not in form:
            return sentences.uncheck(file, form["id"], form["sentence"])
        try:
            elements = _ELEMENTS.validate_json(form["elements"], strict=True)
        except ValidationError:
            raise InputError("Each element must have a name and pairs of offsets.") from None
        return sentences.correct(
            file, form["id"], form["sentence"], form["frame"], elements, self.frames
        )

    def drop(self, file: ProposalFile, form: Form) -> ProposalFile:
        word = edits.proposal_in(file, form["id"])
        example = sentences.sentence_in(word, form["sentence"])
        return edits.with_proposals(file, [without_example(word, example)])

    def draft(self, file: ProposalFile, form: Form) -> ProposalFile:
        if "name" in form:
            file = edits.rename_draft(file, form["id"], form["name"], self.frames)
        if "definition" in form:
            file = edits.redefine_draft(file, form["id"], form["definition"])
        if "parent" in form:
            file = edits.choose_parent(file, form["id"], form["parent"], self.frames)
        if "structure" in form:
            try:
                shape = _STRUCTURE.validate_json(form["structure"])
            except ValidationError:
                raise InputError("A structure must list elements and relations.") from None
            new = edits.shape_draft(file, form["id"], shape.elements, shape.relations, self.frames)
            file = carried_over(file, new, form["id"], shape.former, self.frames)
        if "decision" in form:
            file = edits.decide_draft(file, form["id"], form["decision"], self.reviewer)
        return file

    def move(self, file: ProposalFile, form: Form) -> ProposalFile:
        return edits.move(file, [form["id"]], form.get("draft"))

    def remove(self, file: ProposalFile, form: Form) -> ProposalFile:
        return edits.take_out(file, [form["id"]], form["draft"])

    def create(self, file: ProposalFile, form: Form) -> ProposalFile:
        members = [form["member"]] if "member" in form else []
        name, definition = form["name"], form.get("definition", "")
        return edits.create_frame(file, name, self.frames, definition=definition, members=members)

    def delete(self, file: ProposalFile, form: Form) -> ProposalFile:
        return edits.delete_draft(file, form["id"])
