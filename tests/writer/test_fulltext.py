"""The user's texts as full-text documents, as NLTK, pyfn and our own reader see them."""

from dataclasses import replace

import pytest
import spacy
from pyfn.marshalling.unmarshallers.framenet import extract_annosets

from fnexpand import DraftFrame, ExpandedFramenetReader, InputError, export, propose
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.new_frames import NewElement
from fnexpand.lexicon.release import Release
from fnexpand.proposals.gathering.examples import without_example
from fnexpand.records import Element
from fnexpand.writer import fulltext

TEXTS = {
    "a/007.txt": ["The boy snarfed the cake. Oh!", "\n  She devoured a\x0c<t> pie.\r\n", " "],
    "b/007.txt:1": ["They doomscrolled."],
    "b/007.txt:2": ["We snarfed it."],
}


@pytest.fixture(scope="module")
def docs():
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    nlp.add_pipe("fnexpand", config={"include_known": True, "pos": ["v"], "anomaly_recall": 0.0})
    tagged = [(source, nlp(text)) for source, texts in TEXTS.items() for text in texts]
    for source, doc in tagged:
        doc._.fn_source = source
    return [doc for _, doc in tagged]


@pytest.fixture(scope="module")
def reviewed(docs):
    """*Snarf* is accepted under another name, in a frame of our choice. The rest is rejected."""
    accept = {"decision": "accept", "frame": "Ingestion", "lu": "snarf down.v"}
    return [
        replace(p, **accept if p.lu == "snarf.v" else {"decision": "reject"}) for p in propose(docs)
    ]


def targets(fn):
    return [
        (marks.text[slice(*marks.Target[0])], marks.LU.name, marks.frame.name)
        for sentence in fn.ft_sents("^fnexpand")
        for marks in sentence.annotationSet[1:]
    ]


SNARFED = ("snarfed", "snarf down.v", "Ingestion")
TARGETS = [SNARFED, ("devoured", "devour.v", "Ingestion"), SNARFED]


@pytest.mark.parametrize("merged", [False, True])
def test_every_sentence_is_there_and_each_occurrence_follows_its_proposal(
    tmp_path, docs, reviewed, small_release, open_export, merged
):
    out = tmp_path / "out"
    summary = export(reviewed, out, framenet=small_release, merged=merged, fulltext=iter(docs))
    assert (summary.documents, summary.targets) == (2, 3)
    expanded = ExpandedFramenetReader(small_release).with_expansion(out)
    for fn in (open_export(out), ExpandedFramenetReader(out), expanded):
        first, second = fn.docs()
        assert [(d.name, d.description) for d in (first, second)] == [
            ("text_007", "a/007.txt"),
            ("text_007-2", "b/007.txt"),
        ]
        assert [(s.paragNo, s.sentNo, s.text) for s in first.sentence] == [
            (1, 1, "The boy snarfed the cake."),
            (1, 2, "Oh!"),
            (2, 1, "She devoured a ‹t› pie."),
        ]
        assert [s.externalID for s in second.sentence] == ["b/007.txt:1", "b/007.txt:2"]
        assert targets(fn) == TARGETS
        in_text = [marks for marks in fn.annotations() if "luID" in marks]
        assert [(m.status, m.frameID, m.LU.status != "Problem") for m in in_text] == [
            ("AUTO_APP", fn.frame("Ingestion").ID, True)
        ] * 3
        assert "snarfed" in str(first) and "[1]" in str(first.sentence[0])
        assert "devour.v" in str(in_text[1])
    assert list(Release(out).targets()) == []


def test_pyfn_reads_the_elements_and_a_reviewers_stand(tmp_path, docs, reviewed, small_release):
    def checked(example):
        marked = (Element("Place", ((0, 2),)),)
        is_ours = example.text.startswith("We")
        return (
            replace(example, elements=marked, frame="Ingestion", checked=True)
            if is_ours
            else example
        )

    proposals = [replace(p, examples=tuple(map(checked, p.examples))) for p in reviewed]
    export(proposals, tmp_path / "out", framenet=small_release, fulltext=docs, elements=True)
    for fulltexts in (True, False):
        sets = extract_annosets(str(tmp_path / "out"), fulltexts, not fulltexts, flatten=True)
        read = {
            one.sentence.text: sorted((u.fe.name, u.pt, u.gf) for u in one.vustore.valence_units)
            for one in sets
        }
        assert len(read) == 2 + fulltexts
        assert read["We snarfed it."] == [("Place", "NP", "Ext")]
        assert read["The boy snarfed the cake."] == [
            ("Ingestibles", "NP", "Obj"),
            ("Ingestor", "NP", "Ext"),
        ]


def test_a_dropped_sentence_stays_without_its_target(
    tmp_path, docs, reviewed, small_release, open_export
):
    (word,) = (p for p in reviewed if p.decision == "accept")
    (dropped,) = (e for e in word.examples if e.text.startswith("The boy"))
    proposals = [without_example(word, dropped)]
    export(proposals, tmp_path / "out", framenet=small_release, fulltext=docs)
    fn = open_export(tmp_path / "out")
    assert (fn.ft_sents()[0].text, targets(fn)) == (dropped.text, TARGETS[1:])


def test_a_long_text_goes_on_in_another_document(
    tmp_path, docs, reviewed, small_release, open_export, monkeypatch
):
    monkeypatch.setattr(fulltext, "LONGEST_DOCUMENT", 2)
    export(reviewed, tmp_path / "out", framenet=small_release, fulltext=docs)
    fn = open_export(tmp_path / "out")
    assert [len(document.sentence) for document in fn.docs()] == [2, 1, 2]
    numbers = [one.ID for sentence in fn.ft_sents() for one in (sentence, *sentence.annotationSet)]
    assert len(set(numbers)) == len(numbers) == 5 + 5 + 3


def test_a_folder_of_the_users_own_is_not_lost(tmp_path, docs, reviewed, small_release):
    out = export(reviewed, tmp_path / "out", framenet=small_release).folder
    (out / "fulltext").mkdir()
    (out / "fulltext/mine.txt").write_text("mine")
    export(reviewed, out, framenet=small_release, fulltext=docs, force=True)
    assert (out / "edited-1/fulltext/mine.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("given", "message"), [(True, "tagged spaCy Docs"), ("a.txt", "not str"), ([], "make a list")]
)
def test_what_is_no_tagged_text_is_refused(tmp_path, reviewed, small_release, given, message):
    with pytest.raises(InputError, match=message):
        export(reviewed, tmp_path / "out", framenet=small_release, fulltext=given)
    assert list(tmp_path.iterdir()) == []


def test_the_command_takes_an_expansions_words_and_frames_along(
    tmp_path, make_proposal, run_command, open_export
):
    draft = DraftFrame(
        "f1", "Gorging", "To eat.", decision="accept", elements=(NewElement("Eater"),)
    )
    first = export(
        [make_proposal(frame="Gorging", decision="accept")], tmp_path / "a", drafts=[draft]
    )
    (tmp_path / "t.txt").write_text("She devoured a pie. They doomscrolled. We snarfed it.")
    flags = ("--fulltext", "--accepted-only", "--include-known", "--pos", "v")
    run_command(
        "export", tmp_path / "t.txt", "--expansion", first.folder, *flags, "-o", tmp_path / "b"
    )
    fn = open_export(tmp_path / "b")
    assert targets(fn) == [TARGETS[1], ("snarfed", "snarf.v", "Gorging")]
    assert fn.exemplars("snarf")[0].text == "He snarfed the cake."
    assert Lexicon(expansion=tmp_path / "b").added_names == {"snarf.v"}
    for folders in ([tmp_path / "b"], [first.folder, tmp_path / "b"]):
        expanded = ExpandedFramenetReader().with_expansion(folders)
        assert targets(expanded) == targets(fn)
        assert (
            len(expanded.lus("^snarf")) == 1 and len(expanded.lus(r"^devour\.v")[0].exemplars) > 9
        )
