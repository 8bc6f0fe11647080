"""A file of frames: users' own frames as YAML, with their elements and relations."""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import yaml

from fnexpand.documents.limits import MAX_DEFINITION, check_length
from fnexpand.documents.tables import column_name
from fnexpand.errors import InputError
from fnexpand.files import StrPath
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.new_frames import NewElement, NewFrame, NewRelation
from fnexpand.proposals.decisions import edits
from fnexpand.proposals.decisions.structure import Places, checked
from fnexpand.proposals.names import FrameNames, fold
from fnexpand.proposals.records import DraftFrame, ProposalFile, draft_id
from fnexpand.records import NO_DEFINITION

MAX_CHARACTERS = 1_000_000
#: A frame's elements, or its relations.
MAX_PARTS = 200

_CORE = {
    **dict.fromkeys(("true", "yes", "y", "on", "1", "core"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0", "peripheral", "non_core"), False),
}


@dataclass(frozen=True)
class FrameFile:
    """Accepted frames, whose relations are not checked until they are joined to some proposals."""

    frames: Sequence[DraftFrame]
    places: Places

    def joined_to(self, file: ProposalFile, names: FrameNames) -> ProposalFile:
        """A frame takes the place of a draft of its name, and keeps that draft's ID and words."""
        for frame in self.frames:
            old = next((d for d in file.frames if fold(d.name) == fold(frame.name)), None)
            if old:
                file = edits.with_draft_named(file, old.id, frame.name)
                frames = [_over(frame, d) if d.id == old.id else d for d in file.frames]
            else:
                key = draft_id(frame.name, {draft.id for draft in file.frames})
                frames = [*file.frames, replace(frame, id=key)]
            file = ProposalFile(file.proposals, frames)
        accepted = [draft for draft in file.frames if draft.decision == "accept"]
        ours = {frame.name for frame in self.frames}
        spelled = {d.id: d for d in checked(accepted, names, self.places) if d.name in ours}
        return ProposalFile(file.proposals, [spelled.get(d.id, d) for d in file.frames])


def read(path: StrPath, lexicon: Lexicon) -> FrameFile:
    try:
        with open(path, encoding="utf-8-sig") as stream:
            text = stream.read(MAX_CHARACTERS + 1)
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    check_length(text, MAX_CHARACTERS, str(path))
    try:
        # Nodes know their lines, and leave a name such as `No` as text.
        root = yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            f"{path}{f', line {mark.line + 1}' if mark else ''} is not YAML: "
            f"{getattr(error, 'problem', 'it cannot be parsed')}. Indent with spaces, and put "
            "quotes around any text that has a colon or a bracket."
        ) from None
    # An expansion's frame may be written again, so only the release's names are taken.
    return _Reader(str(path), FrameNames(Lexicon(lexicon.release.root))).file(root)


def as_yaml(frames: Iterable[NewFrame | DraftFrame]) -> str:
    def filled(fields: dict[str, Any]) -> dict[str, Any]:
        return {k: v for k, v in fields.items() if v is False or (v and v != NO_DEFINITION)}

    listed = [
        filled(
            {
                "name": frame.name,
                "definition": frame.definition,
                "elements": [filled(asdict(element)) for element in frame.elements],
                "relations": [filled(asdict(relation)) for relation in frame.relations],
            }
        )
        for frame in frames
    ]
    return yaml.safe_dump(listed, sort_keys=False, allow_unicode=True, width=100)


def _over(frame: DraftFrame, old: DraftFrame) -> DraftFrame:
    """A bare name accepts the draft as it is."""
    shaped = frame if frame.elements or frame.relations else old
    credited = old if old.decision == "accept" else frame
    return replace(
        shaped,
        id=old.id,
        members=old.members,
        definition=frame.definition or old.definition,
        decision="accept",
        decided_by=credited.decided_by,
        decided_at=credited.decided_at,
    )


class _Reader:
    def __init__(self, path: str, names: FrameNames) -> None:
        self._path, self._names = path, names
        self._places: dict[tuple[str, str, int], str] = {}

    def file(self, root: yaml.Node | None) -> FrameFile:
        frames: list[DraftFrame] = []
        for node in self._items(root, "frames", MAX_CHARACTERS):
            frames.append(self._frame(node, [frame.name for frame in frames]))
        if not frames:
            raise InputError(f"{self._path} has no frames. Begin each with `- name:`.")
        return FrameFile(frames, self._places)

    def _frame(self, node: yaml.Node, earlier: Sequence[str]) -> DraftFrame:
        fields = self._fields(node, ("name", "definition", "elements", "relations"))
        typed, definition = self._text(fields["name"]), self._text(fields.get("definition"))
        try:
            name = self._names.new_name(typed, earlier)
            check_length(definition, MAX_DEFINITION, "The definition")
        except InputError as error:
            raise self._fault(node, str(error)) from None
        parts = {}
        for part in ("element", "relation"):
            parts[part] = self._items(fields.get(f"{part}s"), f"{part}s", MAX_PARTS)
            for number, item in enumerate(parts[part], 1):
                self._places[name, part, number] = self._place(item)
        return DraftFrame(
            draft_id(name),
            name,
            definition,
            decision="accept",
            edited=True,
            elements=tuple(map(self._element, parts["element"])),
            relations=tuple(map(self._relation, parts["relation"])),
        )

    def _element(self, node: yaml.Node) -> NewElement:
        if isinstance(node, yaml.ScalarNode):
            return NewElement(node.value)
        fields = self._fields(node, ("name", "core", "definition"))
        core = self._text(fields.get("core")) or "true"
        if column_name(core) not in _CORE:
            raise self._fault(node, f"`core` cannot be {core[:40]!r}. Write true or false.")
        name, definition = self._text(fields["name"]), self._text(fields.get("definition"))
        return NewElement(name, _CORE[column_name(core)], definition)

    def _relation(self, node: yaml.Node) -> NewRelation:
        fields = self._fields(node, ("type", "parent", "child", "elements"))
        mapping = fields.get("elements")
        pairs = self._pairs(mapping, "{Debtor: Borrower}") if mapping and mapping.value else {}
        kind, parent, child = (self._text(fields.get(key)) for key in ("type", "parent", "child"))
        return NewRelation(kind, parent, child, {k: self._text(v) for k, v in pairs.items()})

    def _fields(self, node: yaml.Node, known: Sequence[str]) -> dict[str, yaml.Node]:
        """The first of the `known` fields is required."""
        fields = {}
        for key, value in self._pairs(node, f"`{known[0]}: ...`").items():
            if column_name(key) not in known:
                near = difflib.get_close_matches(column_name(key)[:100], known, n=1)
                repair = f"Write `{near[0]}`" if near else f"The fields are {', '.join(known)}"
                # Inside braces, a comma in a text starts another field.
                if not value.value and not near:
                    repair = "Put quotes around a text that has a comma"
                raise self._fault(value, f"There is no field {key[:40]!r}. {repair}.")
            fields[column_name(key)] = value
        if known[0] not in fields:
            raise self._fault(node, f"`{known[0]}` is missing. Add it.")
        return fields

    def _pairs(self, node: yaml.Node, example: str) -> dict[str, yaml.Node]:
        if not isinstance(node, yaml.MappingNode) or len(node.value) > MAX_PARTS:
            raise self._fault(node, f"Some names and values belong here, as in {example}.")
        pairs: dict[str, yaml.Node] = {}
        for key, value in node.value:
            if fold(name := self._text(key)) in map(fold, pairs):
                raise self._fault(
                    key, f"{name[:40]!r} is given twice. Remove one, or start a new item with `-`."
                )
            pairs[name] = value
        return pairs

    def _items(self, node: yaml.Node | None, what: str, limit: int) -> list[yaml.Node]:
        if node is None or not node.value:
            return []
        if isinstance(node, yaml.MappingNode):
            return [node]
        if not isinstance(node, yaml.SequenceNode):
            raise self._fault(node, f"A list of {what} belongs here. Begin each with `-`.")
        if len(node.value) > limit:
            raise self._fault(node, f"The limit is {limit} {what}. Split the frame.")
        return list(node.value)

    def _text(self, node: yaml.Node | None) -> str:
        if node is not None and not isinstance(node, yaml.ScalarNode):
            raise self._fault(node, "One text belongs here. Put quotes around it.")
        return " ".join(node.value.split()) if node else ""

    def _place(self, node: yaml.Node) -> str:
        return f"{self._path}, line {node.start_mark.line + 1}"

    def _fault(self, node: yaml.Node, message: str) -> InputError:
        return InputError(f"{self._place(node)}: {message}")
