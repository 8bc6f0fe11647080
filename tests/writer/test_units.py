"""New LUs, as the schemas and NLTK's own reader see them."""

import random
import re

import pytest
from lxml import etree

from fnexpand import Example, InputError, export
from fnexpand.lexicon.release import Release
from fnexpand.records import NO_DEFINITION

AWKWARD = [
    *("😀", "𝒳", "é", "e\u0301", "中", "\ufeff", "\u200b", "\u00a0", "\u2028", "\x85", "\x7f"),
    *("\r\n", "\r", "\n", "\t", "\x0c", "\x00", "\x1b", "\ud800", "\uffff", "  "),
    *("<t>", "</t>", "<ex>", "</ex>", "<m>", "<x>", "<def-root>", '<fex name="A">', "</fex>"),
    *("<", ">", "t>", "&", "&amp;", "&#10;", "]]>", "<![CDATA[", "<!--", "-->", "<?", '"', "'"),
    *("</text>", "<script>", "word", " "),
]


def targets(sentence):
    return [sentence.text[start:end] for start, end in sentence.Target]


@pytest.fixture
def exported(tmp_path, small_release, open_export):
    def run(*proposals):
        export(proposals, tmp_path / "out", framenet=small_release)
        return open_export(tmp_path / "out")

    return run


def test_nltk_lists_exactly_the_new_units(tmp_path, make_proposal, open_export):
    mosey = make_proposal(
        "mosey on.v", "Self_motion", "We [moseyed] slowly [on].", decision="accept"
    )
    export([make_proposal(), mosey], tmp_path / "out")
    fn = open_export(tmp_path / "out")
    assert {(lu.name, lu.POS, lu.frame.name, lu.status, lu.cBy) for lu in fn.lus()} == {
        ("snarf.v", "V", "Ingestion", "Proposed", "fnexpand"),
        ("mosey on.v", "V", "Self_motion", "Accepted", "fnexpand"),
    }
    snarf = fn.frame("Ingestion").lexUnit["snarf.v"]
    assert snarf.definition == "eat greedily"
    assert (snarf.sentenceCount.annotated, snarf.sentenceCount.total) == (1, 1)
    (sentence,) = snarf.exemplars
    assert (sentence.text, sentence.Target) == ("He snarfed the cake.", [(3, 10)])
    assert (sentence.FE, sentence.GF, sentence.PT) == (([], {}), [], [])
    assert sentence.externalID == "notes.txt"
    assert [one.status for one in sentence.annotationSet] == ["UNANN", "AUTO_APP"]
    (split,) = fn.lus("mosey")
    assert targets(split.exemplars[0]) == ["moseyed", "on"]
    assert [(w.order, w.name, w.POS) for w in split.lexemes] == [
        (1, "mosey", "V"),
        (2, "on", "ADV"),
    ]


def test_all_of_nltks_interface_works_on_an_export(exported, make_proposal):
    fn = exported(make_proposal(), make_proposal("vape.v", "Ingest_substance", "She [vapes]."))
    fn.buildindexes()
    fn.propagate_semtypes()
    assert len(list(fn.annotations())) == len(list(fn.sents())) == 2
    assert list(fn.docs()) == []
    assert "Ingestor" in fn.frame("Ingestion").FE
    assert "CC BY 3.0" in fn.readme()
    for lu in fn.lus():
        assert lu.name in str(lu) and lu.name in str(lu.frame)
        assert "*****" in str(lu.exemplars[0])


def test_ends_are_inclusive_in_the_xml(tmp_path, exported, make_proposal):
    exported(make_proposal())
    (file,) = (tmp_path / "out/lu").glob("*.xml")
    (label,) = etree.parse(str(file)).iterfind(".//{*}label")
    assert (label.get("start"), label.get("end")) == ("3", "9")
    assert "ns0:" not in file.read_text(encoding="utf-8")


@pytest.mark.parametrize("seed", range(3))
def test_targets_survive_any_text(tmp_path, exported, make_proposal, seed):
    rng = random.Random(seed)

    def noise():
        return "".join(rng.choices(AWKWARD, k=rng.randrange(12)))

    words, examples = {}, []
    for number in range(100):
        text, offsets = noise(), []
        parts = [f"w{number}{rng.choice('aé😀')}" for _ in range(rng.randint(1, 3))]
        for part in parts:
            offsets.append((len(text), len(text) + len(part)))
            text += part + " " + noise()
        words[number] = (parts, len(text))
        examples.append(Example(text, tuple(offsets), noise()))
    fn = exported(make_proposal(examples=tuple(examples), definition=noise()))
    (lu,) = fn.lus()
    assert lu.definition.strip()
    assert dict(enumerate((targets(s), len(s.text)) for s in lu.exemplars)) == words
    ours = [exemplar.example for exemplar in Release(tmp_path / "out").exemplars(lu.ID)]
    assert sorted(e.offsets for e in ours) == sorted(e.offsets for e in examples)


def test_markup_stays_text(exported, make_proposal):
    fn = exported(make_proposal(text="<b>A</b> &amp; <t>B</t>\r\n[snarf]\x0c", definition="a < b"))
    (lu,) = fn.lus()
    assert lu.exemplars[0].text == "<b>A</b> &amp; ‹t›B‹/t›  snarf "
    assert lu.definition == "a < b"


@pytest.mark.parametrize("definition", ["", " \n", "\x0c"])
def test_an_empty_definition_becomes_a_note(exported, make_proposal, definition):
    (lu,) = exported(make_proposal(definition=definition, text="")).lus()
    assert (lu.definition, list(lu.exemplars)) == (NO_DEFINITION, [])


@pytest.mark.parametrize(
    "name", ["m ².n", "catch 22.n", "café.n", "r&b.n", 'a "b" <c>.n', "e.g..adv"]
)
def test_odd_names(exported, make_proposal, name):
    (lu,) = exported(make_proposal(name)).lus()
    assert lu.name == name
    assert len(lu.lexemes) == len(name.split())
    assert len(lu.exemplars) == 1


def test_a_frame_holds_a_name_once(exported, make_proposal):
    twin = make_proposal("Snarf.V", text="[Snarf] it!", id="p2", decision="accept", definition="")
    (lu,) = exported(make_proposal(), twin).lus()
    assert (lu.status, lu.definition, len(lu.exemplars)) == ("Accepted", "eat greedily", 2)


def test_ids_are_distinct_32_bit_and_past_the_releases(tmp_path, exported, make_proposal):
    fn = exported(*(make_proposal(f"word{number}.v") for number in range(50)))
    sentences = [lu.exemplars[0] for lu in fn.lus()]
    for ids in (
        [lu.ID for lu in fn.lus()],
        [lu.lemmaID for lu in fn.lus()],
        [sentence.ID for sentence in sentences],
        [annotation.ID for sentence in sentences for annotation in sentence.annotationSet],
    ):
        assert len(set(ids)) == len(ids) >= 50
        assert all(10_000_000 < number < 2**31 for number in ids)


def test_a_new_sense_shares_the_lemmas_id(exported, make_proposal, small_release, open_export):
    (lu,) = exported(make_proposal("devour.v", "Ingest_substance")).lus()
    assert lu.lemmaID == open_export(small_release).lus("devour")[0].lemmaID


def test_dates_are_framenets(exported, make_proposal):
    (lu,) = exported(make_proposal()).lus()
    assert re.fullmatch(r"\d\d/\d\d/20\d\d \d\d:\d\d:\d\d UTC [A-Z][a-z]{2}", lu.cDate)


@pytest.mark.parametrize("offsets", [(), ((3, 3),), ((-1, 2),), ((3, 99),), ((0, 4), (2, 6))])
def test_offsets_that_mark_no_target_are_refused(exported, make_proposal, offsets):
    with pytest.raises(InputError, match=r"An example of snarf\.v"):
        exported(make_proposal(examples=(Example("He snarfed it.", offsets),)))


@pytest.mark.parametrize("name", ["snarf", "snarf.verb", ".v"])
def test_a_name_needs_a_word_and_a_part_of_speech(exported, make_proposal, name):
    with pytest.raises(InputError, match="part of speech"):
        exported(make_proposal(name))
