"""Examples' frame elements, through labelling, later runs and merges."""

import pickle
from dataclasses import replace

import pytest

from fnexpand.elements.examples import ExampleLabeller
from fnexpand.errors import InputError
from fnexpand.lexicon.new_frames import NewElement
from fnexpand.proposals import labelling
from fnexpand.proposals.decisions import edits
from fnexpand.proposals.labelling import fresh_labels, labelled, with_labels
from fnexpand.proposals.merging.merge import merge, merge_into
from fnexpand.proposals.propose import extended
from fnexpand.proposals.records import ProposalFile
from fnexpand.proposals.storage import files
from fnexpand.records import Element


@pytest.fixture(scope="module")
def labeller(frames):
    return ExampleLabeller(frames.lexicon)


def snarf(file):
    return next(p for p in file.proposals if p.lu == "snarf.v")


def changed(file, **fields):
    proposals = [replace(p, **fields) if p.lu == "snarf.v" else p for p in file.proposals]
    return replace(file, proposals=proposals)


def marked(file, name, *, checked=False, frame="Ingestion"):
    """With the first word of snarf's last example as that element."""
    *others, last = snarf(file).examples
    last = replace(last, elements=(Element(name, ((0, 2),)),), frame=frame, checked=checked)
    return changed(file, examples=(*others, last))


def test_only_what_is_unlabelled_or_stale_is_labelled(file, ids, labeller, frames):
    done = labelled(checked := marked(file, "Place", checked=True), labeller)
    assert all(e.frame == p.frame for p in done.proposals for e in p.examples)
    assert snarf(done).examples[-1] == snarf(checked).examples[-1]
    assert {e.source for e in snarf(done).examples} == {"day.txt"}
    assert fresh_labels(done, labeller) == []
    moved = edits.take_frame(done, ids["snarf.v"], "Theft", frames, "Ann")
    assert len(fresh_labels(moved, labeller)) == len(snarf(moved).examples)
    examples = snarf(labelled(moved, labeller)).examples
    assert {(e.frame, e.checked) for e in examples} == {("Theft", False)}


def test_a_word_that_loses_its_frame_loses_its_automatic_elements(file):
    lost = changed(file, frame=None, status="anomalous")
    assert with_labels(marked(lost, "Place"), []) == lost
    assert with_labels(checked := marked(lost, "Place", checked=True), []) == checked


def test_an_accepted_draft_labels_with_its_own_elements(file, labeller):
    elements = (NewElement("Poster", True, "The person who posts a message."),)
    draft = replace(file.frames[0], decision="accept", elements=elements)
    done = labelled(replace(file, frames=[draft]), labeller)
    examples = [e for p in done.words_of(draft) for e in p.examples]
    assert {e.frame for e in examples} == {draft.name}
    assert {element.name for e in examples for element in e.elements} <= {"Poster"}
    # The draft keeps its name when its elements change.
    former = {"elements": (Element("Author", ((0, 2),)),)}
    words = [
        replace(p, examples=tuple(replace(e, **former) for e in p.examples))
        for p in done.words_of(draft)
    ]
    assert labelled(edits.with_proposals(done, words), labeller) == done


def test_other_processes_label_as_this_one_does(file, labeller, monkeypatch):
    def elsewhere(work, blocks, **workers):
        assert workers["jobs"] == 2
        return map(pickle.loads(pickle.dumps(work)), blocks)

    labeller.check()
    expected = labelled(file, labeller)
    monkeypatch.setattr(labelling, "_BLOCK", 6)
    monkeypatch.setattr(labelling, "map_in_order", elsewhere)
    assert labelled(file, labeller, jobs=2) == expected != file


def test_a_correction_made_during_the_labelling_stays(file):
    labels, checked = snarf(marked(file, "Time")).examples, marked(file, "Place", checked=True)
    assert with_labels(checked, labels) == checked


def test_a_checked_example_outlasts_better_ones_and_holds_its_frame(evidence, uses):
    first = extended(ProposalFile(), evidence(("snarf.v", "Ingestion", "He [snarfed]")))
    more = evidence(*uses("snarf.v", {"Theft": 0.5, "Ingestion": 0.4}, 20), max_examples=2)
    assert snarf(extended(marked(first, "Ingestor"), more)).frame == "Theft"
    later = snarf(extended(checked := marked(first, "Ingestor", checked=True), more))
    assert later.frame == "Ingestion" and snarf(checked).examples[0] in later.examples


def test_automatic_elements_stay_through_a_run_without_them(file, evidence, uses):
    file = marked(file, "Place")
    later = extended(file, evidence(*uses("snarf.v", "Ingestion", 7), max_examples=9))
    assert snarf(later).count == 7 and snarf(file).examples[-1] in snarf(later).examples


def test_in_a_merge_checked_beats_automatic_and_that_beats_none(file, frames):
    automatic, checked = marked(file, "Time"), marked(file, "Place", checked=True)
    for worse, better in ((file, automatic), (automatic, checked)):
        for a, b in ((worse, better), (better, worse)):
            merged = merge({"a": a, "b": b}, frames)
            assert (snarf(merged.file).examples, merged.notes) == (snarf(better).examples, [])


def test_a_correction_that_gives_way_in_a_merge_is_noted(file, ids, frames):
    ann, bo = (marked(file, name, checked=True) for name in ("Place", "Time"))
    merged = merge({"a": ann, "b": bo}, frames)
    assert snarf(merged.file).examples == snarf(ann).examples
    [note] = merged.notes
    assert note.startswith("snarf.v was also labelled, for Ingestion: [Time On] day")
    theft = edits.take_frame(file, ids["snarf.v"], "Theft", frames, "Bo")
    merged = merge({"a": ann, "b": marked(theft, "Goods", frame="Theft")}, frames)
    assert snarf(merged.file).examples[-1].frame == "Theft" and len(merged.notes) == 1


def test_a_merge_keeps_a_checked_example_that_there_is_no_room_for(file, evidence, uses, frames):
    other = extended(ProposalFile(), evidence(*uses("snarf.v", "Ingestion", 6, start=50)))
    checked = marked(other, "Place", checked=True)
    merged = merge({"a": file, "b": checked}, frames).file
    assert snarf(checked).examples[-1] in snarf(merged).examples


def test_a_merge_does_not_overwrite_corrections(tmp_path, file, frames):
    files.write(source := tmp_path / "a.jsonl", file)
    files.write(output := tmp_path / "all.jsonl", marked(file, "Place", checked=True))
    with pytest.raises(InputError, match="holds checked examples that these files lack"):
        merge_into(output, [source], frames.lexicon)
