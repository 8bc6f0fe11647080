"""Which proposals become LUs, in which frames and under which IDs."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter
from typing import NamedTuple

from fnexpand.errors import InputError
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.names import lemma, part_of_speech, plain_name
from fnexpand.lexicon.new_frames import NewFrame
from fnexpand.lexicon.release import Release, Unit
from fnexpand.proposals.decisions.structure import checked, unmapped
from fnexpand.proposals.names import FrameNames
from fnexpand.proposals.records import DraftFrame, Proposal, ProposalFile
from fnexpand.records import NO_DEFINITION, Example
from fnexpand.writer.identifiers import Numbering
from fnexpand.writer.markup import plain_text

_PARTS_OF_SPEECH = "n v a adv prep art avp c ccon idio intj num pron scon".split()  # noqa: SIM905
#: Why a proposal has no frame to go to, by its decision.
_FRAMELESS = {
    "": "anomalous",
    "reject": "rejected",
    "accept": "accepted, but with neither a frame nor an accepted draft",
}


@dataclass(frozen=True)
class NewUnit:
    """An LU to write. `proposal` is the ID of the proposal that it stands for."""

    id: int
    proposal: str
    name: str
    frame: str
    accepted: bool
    definition: str
    examples: tuple[Example, ...]
    decided_by: str = ""
    decided_at: str = ""


class Borrowed(NamedTuple):
    """An accepted LU of an expansion, after the ID of its proposal there."""

    proposal: str
    source: Release
    unit: Unit


@dataclass(frozen=True)
class Selection:
    """`left_out` counts the other proposals by the reason.

    `credits` says, by a new frame's name, who accepted it and when.
    """

    units: list[NewUnit]
    frames: list[NewFrame]
    left_out: Counter[str]
    credits: Mapping[str, tuple[str, str]]
    warnings: list[str]
    borrowed: list[Borrowed]


def select(
    file: ProposalFile,
    lexicon: Lexicon,
    *,
    accepted_only: bool,
    earlier_ids: Mapping[str, int],
    borrow: bool = False,
) -> Selection:
    """With `borrow`, the expansions' accepted LUs are repeated, but for those written anew."""
    release = lexicon.release
    existing = {(plain_name(unit.name), unit.frame) for unit in release.units}
    groups: dict[tuple[str, str], list[Proposal]] = defaultdict(list)
    left_out: Counter[str] = Counter()
    for proposal in file.proposals:
        frame = file.final_frame(proposal)
        if proposal.decision != "reject" and proposal.frame in file.unaccepted_drafts:
            left_out["in a draft frame that is not accepted"] += 1
        elif frame is None:
            left_out[_FRAMELESS[proposal.decision]] += 1
        elif accepted_only and proposal.decision != "accept":
            left_out["undecided"] += 1
        elif (key := (plain_name(_name(proposal)), frame)) in existing:
            left_out["already in FrameNet"] += 1
        else:
            groups[key].append(proposal)

    borrowed = _borrowed(lexicon, existing.union(groups), file.by_id) if borrow else []
    ids = Numbering((u.id for u in (*release.units, *(b.unit for b in borrowed))), earlier_ids)
    # Every proposal is numbered, so that no decision changes which of two equal hashes gives way.
    numbers = {key: ids[key] for key in sorted(file.by_id)}
    if len(numbers) < len(file.proposals):
        raise InputError("Two proposals have the same id. Give each proposal one of its own.")
    units = [
        _unit(group, frame, numbers, earlier_ids) for (_, frame), group in sorted(groups.items())
    ]
    if repeated := sum(len(group) - 1 for group in groups.values()):
        left_out["joined with another of the same name and frame"] = repeated
    names = FrameNames(Lexicon(release.root))
    used = {unit.frame for unit in units} | {b.unit.frame for b in borrowed}
    frames, warnings = _new_frames(file, lexicon, used)
    _check_frames(units, names, [frame.name for frame in frames])
    credits = {d.name: (d.decided_by, d.decided_at) for d in file.frames if d.decision == "accept"}
    return Selection(units, frames, left_out, credits, warnings, borrowed)


def _borrowed(
    lexicon: Lexicon, present: set[tuple[str, str]], proposals: Container[str]
) -> list[Borrowed]:
    """Of two with one name and frame, or with one ID, the first."""
    found: dict[int, Borrowed] = {}
    for source, manifest in lexicon.manifests.items():
        owners = {number: proposal for proposal, number in manifest.units.items()}
        for unit in lexicon.units_by_source[source]:
            key = (plain_name(unit.name), unit.frame)
            if unit.id in owners and unit.id not in found and key not in present:
                present.add(key)
                owner = f"lu{unit.id}" if owners[unit.id] in proposals else owners[unit.id]
                found[unit.id] = Borrowed(owner, source, unit)
    return list(found.values())


def _name(proposal: Proposal) -> str:
    written = " ".join(plain_text(proposal.lu).split())
    pos = part_of_speech(written)
    if pos not in _PARTS_OF_SPEECH or not lemma(written):
        raise InputError(
            f"The proposal {proposal.lu!r} needs a word and a part of speech, as in snarf.v."
        )
    return f"{written.rpartition('.')[0].strip()}.{pos}"


def _unit(
    group: list[Proposal], frame: str, numbers: Mapping[str, int], exported: Container[str]
) -> NewUnit:
    """One LU for all proposals of a name and a frame, since a frame holds a name only once."""
    group = sorted(group, key=lambda p: (p.decision != "accept", p.id))
    # The ID is that of the proposal that was in this frame first, whichever is accepted since.
    owner = min(group, key=lambda p: (p.predicted_frame != frame, p.id not in exported, p.id))
    definitions = (plain_text(p.definition).strip() for p in group)
    examples: dict[object, Example] = {}
    for example in (_example(example, p.lu) for p in group for example in p.examples):
        kept = examples.setdefault(key := (example.text, example.offsets, example.source), example)
        examples[key] = max(kept, example, key=lambda e: (e.frame == frame, e.checked))
    return NewUnit(
        id=numbers[owner.id],
        proposal=owner.id,
        name=_name(group[0]),
        frame=frame,
        accepted=group[0].decision == "accept",
        definition=next((d for d in definitions if d not in ("", NO_DEFINITION)), NO_DEFINITION),
        examples=tuple(examples.values()),
        decided_by=group[0].decided_by if group[0].decision else "",
        decided_at=group[0].decided_at if group[0].decision else "",
    )


def _example(example: Example, lu: str) -> Example:
    text = plain_text(example.text)
    offsets = tuple(sorted((start, end) for start, end in example.offsets))
    if not offsets or not _lie_apart(offsets, text):
        raise InputError(
            f"An example of {lu} has the offsets {list(map(list, offsets))}, which mark no target "
            f"in {example.text[:80]!r}. Correct them or remove the example."
        )
    spans = sorted((start, end) for element in example.elements for start, end in element.offsets)
    if not _lie_apart(spans, text) or not all(text[start:end].strip() for start, end in spans):
        raise InputError(
            f"An example of {lu} has elements at {list(map(list, spans))}, which overlap or mark "
            f"no words in {example.text[:80]!r}. Correct them or remove them."
        )
    return replace(example, text=text, offsets=offsets)


def _lie_apart(spans: Sequence[tuple[int, int]], text: str) -> bool:
    bounds = [0, *(bound for span in spans for bound in span), len(text)]
    return bounds == sorted(bounds) and all(start < end for start, end in spans)


def _new_frames(
    file: ProposalFile, lexicon: Lexicon, used: set[str]
) -> tuple[list[NewFrame], list[str]]:
    """The accepted drafts and the expansions' frames that anything here refers to, and warnings."""
    released, names = FrameNames(Lexicon(lexicon.release.root)), FrameNames(lexicon)
    earlier = {f.name: f for f in lexicon.new_frames if f.name not in released}
    drafts = sorted((d for d in file.frames if d.decision == "accept"), key=lambda d: d.id)
    for number, draft in enumerate(drafts):
        if draft.name != (
            valid := released.new_name(draft.name, (d.name for d in drafts[:number]))
        ):
            raise InputError(f"The draft frame {draft.name!r} needs another name, as {valid}.")
        for other in {r.other for r in draft.all_relations} & file.unaccepted_drafts:
            raise InputError(
                f"{draft.name} is related to the draft {other}, which is not accepted. "
                "Accept that too, or remove the relation."
            )
    drafts, ids = checked(drafts, names), Numbering()
    frames = {
        d.name: NewFrame(
            earlier.pop(d.name).id if d.name in earlier else ids[d.id],
            d.name,
            plain_text(d.definition).strip() or NO_DEFINITION,
            d.elements,
            d.relations,
        )
        for d in drafts
    }
    while wanted := earlier.keys() & used.union(
        r.other for f in frames.values() for r in f.relations
    ):
        frames |= {name: earlier.pop(name) for name in sorted(wanted)}
    # An earlier frame may be mapped to an element that a draft no longer has.
    checked(
        [
            DraftFrame("", f.name, "", elements=f.elements, relations=f.relations)
            for f in frames.values()
        ],
        names,
    )
    order = TopologicalSorter({name: frame.parents for name, frame in frames.items()})
    ordered = [frames[name] for name in order.static_order() if name in frames]
    return ordered, [warning for _, warning in unmapped(drafts, names)]


def _check_frames(units: Sequence[NewUnit], names: FrameNames, new: Sequence[str]) -> None:
    for frame, name in {unit.frame: unit.name for unit in units}.items():
        try:
            if (spelled := names.find_lexical(frame, new)) != frame:
                raise InputError(f"Spell it {spelled}.")
        except InputError as error:
            raise InputError(f"{name} cannot go into the frame {frame}. {error}") from None
