"""The `real` suite: words in real sentences, which go through `tag` as a user's do."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from sklearn.metrics import roc_auc_score

from fnexpand.corpus.tagger import Tagger, blocks
from fnexpand.documents.passages import Passage
from fnexpand.errors import InputError
from fnexpand.evaluation.metrics import calibration_error, coverage, share
from fnexpand.files import StrPath, progress
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.names import lemma, plain_name
from fnexpand.lexicon.senses import JUNK, NONE, read_senses
from fnexpand.records import Entry, Record
from fnexpand.scorers import load_scorer, read_model
from fnexpand.scoring.senses.model import likely_senses
from fnexpand.scoring.senses.table_model import TableModel
from fnexpand.training.occurrences import Occurrence, read_occurrences, shipped
from fnexpand.training.questions import without_words

TABLES = (
    ("condition", "items", "tagged", "top1", "placed", "precision", "auroc", "coverage90", "ece"),
    ("condition", "junk", "labelled"),
    ("condition", "new_precision", "new_recall", "right"),
)

#: An item, and the record that starts at its target, if there is one.
Pair = tuple[Occurrence, Record | None]


def run(
    path: StrPath | None, model: str, framenet: str | None, device: str
) -> tuple[list[Record], list[Record]]:
    """The records, and each item's prediction. An item with a definition is asked as an entry."""
    lexicon = Lexicon(framenet)
    items = read_occurrences(path) if path else [*shipped("test_unseen"), *shipped("test_known")]
    items = [*_checked(items, lexicon, path)]
    settings: dict[str, Any] = {"model": model, "framenet": framenet, "device": device}
    entries = [item for item in items if item.entry.definition or not item.entry.examples]
    running = [item for item in items if item.entry.examples and not item.entry.definition]
    known = [item for item in running if lexicon.knows(item.entry.lu)]
    unseen = [item for item in running if not lexicon.knows(item.entry.lu)]
    conditions = {"unseen": tagged_items(unseen, **settings)}
    if unseen and isinstance(trained := read_model(model), TableModel):
        conditions["labels hidden"] = _hidden(conditions["unseen"], trained, lexicon, device)
    if entries:
        answers = load_scorer(model, lexicon, device=device).assign([i.entry for i in entries])
        conditions["entries"] = list(zip(entries, map(vars, answers), strict=True))
    records = [{"condition": name, **scores(pairs)} for name, pairs in conditions.items() if pairs]
    if unseen:
        records[0]["labelled"] = _labelled(conditions["unseen"], lexicon)
    if known:
        conditions["known"] = tagged_items(known, **settings, include_known=True, new_senses=True)
        records.append({"condition": "known", **known_scores(conditions["known"], lexicon)})
    shown = ("status", "frame", "confidence", "anomaly_score", "candidates")
    predictions = [
        {"condition": name, "row": item.row, "lu": item.entry.lu, "answers": item.answers}
        | {key: record[key] if record else None for key in shown}
        for name, pairs in conditions.items()
        for item, record in pairs
    ]
    columns = dict.fromkeys(name for table in TABLES for name in table)
    return [columns | record for record in records], predictions


def scores(pairs: Sequence[Pair]) -> Record:
    """An item that is not tagged is not placed, and counts nowhere else."""
    tagged = [(item, record) for item, record in pairs if record and record["status"] != "known"]
    first = [_is_first(*pair) for pair in tagged]
    assigned = [record["status"] == "assigned" for _, record in tagged]
    frameless = [not item.has_frame for item, _ in tagged]
    sure, odd = ([record[key] for _, record in tagged] for key in ("confidence", "anomaly_score"))
    framed = [_is_first(item, record) for item, record in pairs if item.has_frame]
    return {
        "items": len(pairs),
        "tagged": len(tagged),
        "top1": share(framed),
        "placed": share([_is_right(item, record) for item, record in pairs if item.has_frame]),
        "precision": share([right for right, kept in zip(first, assigned, strict=True) if kept]),
        "auroc": round(roc_auc_score(frameless, odd), 4) if len({*frameless}) > 1 else None,
        "coverage90": round(coverage(sure, first), 4) if tagged else None,
        "ece": round(calibration_error(sure, first), 4) if tagged else None,
        "junk": share([item.answers[0] == JUNK for item, _ in tagged]),
    }


def known_scores(pairs: Sequence[Pair], lexicon: Lexicon) -> Record:
    """A use is a new sense if its label is none of the frames that FrameNet lists for the word."""
    listed = {(plain_name(unit.name), unit.frame) for unit in lexicon.units}
    tagged = [(item, record) for item, record in pairs if record]
    new = [(plain_name(item.entry.lu), item.answers[0]) not in listed for item, _ in tagged]
    both = list(zip(new, (record["status"] != "known" for _, record in tagged), strict=True))
    right = [
        _is_right(item, record) if record["frame"] else not {NONE, JUNK}.isdisjoint(item.answers)
        for item, record in tagged
    ]
    first = [_is_first(*pair) for pair in tagged]
    sure = [record["confidence"] for _, record in tagged]
    return {
        "items": len(pairs),
        "tagged": len(tagged),
        "ece": round(calibration_error(sure, first), 4) if tagged else None,
        "new_precision": share([is_new for is_new, reported in both if reported]),
        "new_recall": share([reported for is_new, reported in both if is_new]),
        "right": share(right),
    }


def _is_right(item: Occurrence, record: Record | None) -> bool:
    return record is not None and record["frame"] in item.answers


def _is_first(item: Occurrence, record: Record | None) -> bool:
    return record is not None and record["candidates"][0]["frame"] in item.answers


def _checked(
    items: Sequence[Occurrence], lexicon: Lexicon, path: StrPath | None
) -> Iterator[Occurrence]:
    """Frames as the release spells them."""
    if not items:
        raise InputError(f"{path} has no items. Put one in each row below the header.")
    names = {name.casefold(): name for name in (*lexicon.frame_names, NONE, JUNK)}
    for item in items:
        if path and (unknown := [a for a in item.answers if a.casefold() not in names]):
            raise InputError(
                f"{path}, row {item.row}: FrameNet has no frame {unknown[0]}. "
                f"Give one of its frames, {NONE} or {JUNK}."
            )
        yield replace(item, answers=tuple(names.get(a.casefold(), a) for a in item.answers))


def tagged_items(items: Sequence[Occurrence], **settings: Any) -> list[Pair]:
    tagger = Tagger.configured(**settings)
    passages = (Passage(source="", text=item.example.text, start=0) for item in items)
    tagged = (
        one for block in progress([*blocks(passages)], "Tagging") for one in tagger.tag(block)
    )
    return [
        (item, {r["offsets"][0][0]: r for r in one.records}.get(item.example.offsets[0][0]))
        for item, one in zip(items, tagged, strict=True)
    ]


def _hidden(pairs: Sequence[Pair], model: TableModel, lexicon: Lexicon, device: str) -> list[Pair]:
    """The tagged items again, with a table that has no synset of any of their words."""
    wordnet, tagged = lexicon.wordnet, [(item, record) for item, record in pairs if record]
    entries = [
        Entry(r["lu"], "", (replace(item.example, offsets=tuple(map(tuple, r["offsets"]))),))
        for item, r in tagged
    ]
    table = without_words(read_senses(wordnet), {lemma(entry.lu) for entry in entries}, wordnet)
    hiding = replace(model.sync_with_lexicon(lexicon, device=device), table=table)
    answers = map(vars, hiding.scorer(wordnet, device=device).assign(entries))
    return [(item, next(answers) if record else None) for item, record in pairs]


def _labelled(pairs: Sequence[Pair], lexicon: Lexicon) -> float | None:
    """The share of the tagged words whose most frequent sense is in the table."""
    table = read_senses(lexicon.wordnet)
    senses = (likely_senses(lexicon.wordnet, record["lu"]) for _, record in pairs if record)
    return share([bool(some) and some[0].id in table for some in senses])
