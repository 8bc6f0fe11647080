"""A proposal as a record of a file, and back. Values may be JSON's or a spreadsheet's text."""

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import lru_cache, partial
from typing import Any, TypeVar, get_args

from fnexpand.documents.limits import MAX_DEFINITION, check_length
from fnexpand.english.entries import make_entry
from fnexpand.errors import InputError
from fnexpand.lexicon.new_frames import NewElement, NewRelation
from fnexpand.proposals.decisions.rulings import moment
from fnexpand.proposals.gathering.evidence import Word
from fnexpand.proposals.gathering.examples import ratings
from fnexpand.proposals.names import fold
from fnexpand.proposals.records import Decision, DraftFrame, Opinion, Proposal
from fnexpand.proposals.storage.elements import ElementError, example_record, with_elements
from fnexpand.records import NO_DEFINITION, Candidate, Example, Neighbour, Status

T = TypeVar("T")

FORMAT_VERSION = 2
#: In the order of a spreadsheet's columns: first what a reviewer reads and edits.
FIELDS = (
    *("lu", "decision", "frame", "definition", "status", "count", "confidence", "anomaly_score"),
    *("keyness", "predicted_frame", "draft_frame", "decided_by", "decided_at"),
    *("candidates", "neighbours", "examples", "opinions"),
    *("id", "format_version", "ruling", "drafts", "evidence"),
)

_DECISIONS: dict[str, Decision] = {
    "": "",
    **dict.fromkeys(("accept", "accepted", "yes"), "accept"),
    **dict.fromkeys(("reject", "rejected", "no"), "reject"),
}
#: `ruling` repeats these, so that a reader can tell a decision that was changed by hand.
_SEALED = ("decision", "frame", "decided_by", "frame_before")
_INFLATED = re.compile(r"(?!1\.000)[1-9]\.\d{3}|[1-9]\d{1,3}")
_THOUSANDS = re.compile(r"[.,\s'’](?=\d{3}(?!\d))")


def to_record(
    proposal: Proposal, draft: DraftFrame | None, carried: Sequence[DraftFrame]
) -> dict[str, Any]:
    """`draft` is the proposal's own. The record also holds the `carried` ones, with no members."""
    sealed = {name: getattr(proposal, name) for name in _SEALED}
    values = vars(proposal) | {
        "examples": [example_record(example) for example in proposal.examples],
        "draft_frame": draft.name if draft else None,
        "format_version": FORMAT_VERSION,
        "ruling": sealed if proposal.decision else None,
        "drafts": [
            {**_shared(d), "member": d is draft} for d in ([draft, *carried] if draft else carried)
        ],
    }
    extra = {key: value for key, value in proposal.extra.items() if key not in FIELDS}
    return {name: values[name] for name in FIELDS} | extra


@lru_cache(1024)
def _shared(draft: DraftFrame) -> dict[str, Any]:
    return {name: value for name, value in asdict(draft).items() if name != "members"}


def from_record(record: Mapping[str, Any]) -> Proposal:
    """A record needs only `lu`. Its `id` may come back empty, and its frame is not checked."""
    if (version := _field(record, "format_version", _whole, FORMAT_VERSION)) > FORMAT_VERSION:
        raise InputError(
            f"The format version is {version}, and this fnexpand reads {FORMAT_VERSION}. "
            "Upgrade fnexpand."
        )
    if version == 1:
        record = _upgraded(record)
    evidence: dict[str, Any] = _field(record, "evidence", _evidence, {})
    lu, frame = text(record, "lu"), text(record, "frame") or None
    definition = text(record, "definition")
    check_length(definition, MAX_DEFINITION, "The definition")
    decision, status = text(record, "decision"), text(record, "status").lower()
    if decision.lower() not in _DECISIONS:
        raise InputError(f"{decision[:40]!r} is not a decision. Write accept, reject or nothing.")
    if status and status not in get_args(Status):
        raise InputError(f"{status[:40]!r} is not a status. Write assigned or anomalous.")
    candidates: list[Candidate] = _field(record, "candidates", _candidates, [])
    return Proposal(
        id=text(record, "id").lower(),
        lu=lu if lu == evidence.get("lu") else make_entry(lu).lu,
        status=status or ("assigned" if frame else "anomalous"),  # type: ignore[arg-type]
        frame=frame,
        predicted_frame=text(record, "predicted_frame") or None,
        confidence=_score(record, "confidence", lambda: candidates[0]["probability"]),
        anomaly_score=_score(record, "anomaly_score", lambda: _mean_anomaly(evidence)),
        count=_field(record, "count", _whole, 0),
        keyness=_field(record, "keyness", _ratio, None),
        definition=definition or NO_DEFINITION,
        candidates=candidates,
        neighbours=_field(record, "neighbours", _neighbours, []),
        examples=_field(record, "examples", partial(_examples, frame), ()),
        decision=_DECISIONS[decision.lower()],
        evidence=evidence,
        opinions=_field(record, "opinions", _opinions, ()),
        **_credit(record) if decision else {},
        extra={key: value for key, value in record.items() if key not in FIELDS},
    )


def is_recorded(record: Mapping[str, Any]) -> bool:
    """Whether the record's decision and frame are as fnexpand wrote them, and not typed since."""
    if _field(record, "format_version", _whole, FORMAT_VERSION) == 1:
        return False
    sealed: dict[str, Any] = _field(record, "ruling", _ruling, {})
    decision, frame = _DECISIONS.get(text(record, "decision").lower()), text(record, "frame")
    return sealed.get("decision") == decision and fold(sealed.get("frame") or "") == fold(frame)


def _credit(record: Mapping[str, Any]) -> dict[str, Any]:
    """Whoever typed over a decision, it was not the reviewer whose name was left beside it."""
    sealed: dict[str, Any] = _field(record, "ruling", _ruling, {})
    by, at = text(record, "decided_by"), _field(record, "decided_at", _time, "")
    if by == sealed.get("decided_by") and not is_recorded(record):
        by = at = ""
    return {"decided_by": by, "decided_at": at, "frame_before": sealed.get("frame_before")}


def _upgraded(record: Mapping[str, Any]) -> dict[str, Any]:
    """A column of the user's own that version 2 has a use for goes on under another name."""
    upgraded = dict(record)
    later: dict[str, Callable[[Any], object]] = {
        "decided_by": _string,
        "decided_at": _time,
        "opinions": _opinions,
        "ruling": _ruling,
    }
    later |= {"keyness": _ratio}
    for name, parse in later.items():
        try:
            _field(record, name, parse, None)
        except InputError:
            upgraded[f"my_{name}"] = upgraded.pop(name)
    return upgraded


def drafts_in(record: Mapping[str, Any]) -> list[tuple[DraftFrame, bool]]:
    """The record's drafts, without members, and whether it was written as a member of each."""
    return _field(record, "drafts", _drafts, [])


def text(record: Mapping[str, Any], name: str) -> str:
    return _field(record, name, _string, "").strip()


def _field(record: Mapping[str, Any], name: str, parse: Callable[[Any], T], default: T) -> T:
    value = record.get(name)
    if value is None or value == "":
        return default
    try:
        return parse(value)
    except ElementError as error:
        raise InputError(str(error)) from None
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise InputError(
            f"The field {name} cannot be read: {str(value)[:60]!r}. "
            "Put back what it held, or leave it empty."
        ) from None


def _score(record: Mapping[str, Any], name: str, recompute: Callable[[], float]) -> float:
    """Where a full stop separates thousands, a spreadsheet turns 0.9731 into 9731 or 9.731."""

    def parse(value: Any) -> float:
        return recompute() if _INFLATED.fullmatch(str(value)) else _share(value)

    return _field(record, name, parse, 0.0)


def _mean_anomaly(evidence: Mapping[str, Any]) -> float:
    tallies = [group.tally for group in Word.restore(evidence).groups.values()]
    return round(sum(tallies[1:], tallies[0]).anomaly_score, 4)


def _string(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _share(value: Any) -> float:
    """From 0 to 1, so a comma can only be a decimal one."""
    written = str(value).replace(",", ".")
    share = round(float(written[:-1]) / 100, 10) if written.endswith("%") else float(written)
    if not 0 <= share <= 1:
        raise ValueError
    return share


def _whole(value: Any) -> int:
    """A whole number, so a mark before three digits can only separate thousands."""
    number = float(_THOUSANDS.sub("", str(value)).replace(",", "."))
    if number < 0 or not number.is_integer():
        raise ValueError
    return int(number)


def _ratio(value: Any) -> float:
    """With at most two decimals, so a mark before three digits can only separate thousands."""
    ratio = float(_THOUSANDS.sub("", str(value)).replace(",", "."))
    if not 0 <= ratio < math.inf:
        raise ValueError
    return ratio


def _nested(value: Any) -> Any:
    return json.loads(value) if isinstance(value, str) else value


def _candidates(value: Any) -> list[Candidate]:
    return [
        {"frame": _string(c["frame"]), "probability": _share(c["probability"])}
        for c in _nested(value)
    ]


def _neighbours(value: Any) -> list[Neighbour]:
    return [
        {"lu": _string(n["lu"]), "frame": _string(n["frame"]), "similarity": float(n["similarity"])}
        for n in _nested(value)
    ]


def _examples(frame: str | None, value: Any) -> tuple[Example, ...]:
    examples = []
    for number, e in enumerate(_nested(value), 1):
        target = tuple((int(start), int(end)) for start, end in e["offsets"])
        bare = Example(_string(e["text"]), target, _string(e.get("source") or ""))
        examples.append(with_elements(bare, e, frame, f"Example {number}"))
    return tuple(examples)


def _time(value: Any) -> str:
    moment(written := _string(value).strip())
    return written


def _ruling(value: Any) -> dict[str, Any]:
    sealed = _nested(value)
    return {name: sealed[name] and _string(sealed[name]) for name in _SEALED}


def _opinions(value: Any) -> tuple[Opinion, ...]:
    details = {"definition": _string, "at": _time, "model": bool}
    return tuple(
        {
            "by": _string(o["by"]),
            "decision": _DECISIONS[o["decision"].lower()],
            "frame": _string(o.get("frame") or "") or None,
            "reason": _string(o.get("reason") or ""),
            **{name: parse(o[name]) for name, parse in details.items() if o.get(name)},  # type: ignore[typeddict-item]
        }
        for o in _nested(value)
    )


def _evidence(value: Any) -> dict[str, Any]:
    evidence = dict(_nested(value))
    # A damaged one is reported now, with its row, and not midway through a later run.
    Word.restore(evidence)
    ratings(evidence)
    if "corpus" in evidence:
        evidence["corpus"] = _whole(evidence["corpus"])
    return evidence


def structure(stored: Mapping[str, Any]) -> dict[str, Any]:
    """A draft's `elements` and `relations`, from JSON."""
    elements = (
        NewElement(_string(e["name"]), bool(e["core"]), _string(e["definition"]))
        for e in stored.get("elements", ())
    )
    relations = (
        NewRelation(
            _string(r["type"]),
            _string(r["parent"]),
            _string(r["child"]),
            {ours: _string(theirs) for ours, theirs in r["elements"].items()},
        )
        for r in stored.get("relations", ())
    )
    return {"elements": tuple(elements), "relations": tuple(relations)}


def _drafts(value: Any) -> list[tuple[DraftFrame, bool]]:
    return [
        (
            DraftFrame(
                id=_string(d["id"]),
                name=_string(d["name"]),
                definition=_string(d["definition"]),
                # Version 1 kept suggestions here too. They are all that an untouched draft had.
                parents=tuple(map(_string, d["parents"] if d["edited"] or d["decision"] else ())),
                decision=_DECISIONS[d["decision"]],
                edited=bool(d["edited"]),
                decided_by=_string(d.get("decided_by", "")),
                decided_at=(d.get("decided_at") and _time(d["decided_at"])) or "",
                **structure(d),
            ),
            bool(d["member"]),
        )
        for d in _nested(value)
    ]
