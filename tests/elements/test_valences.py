"""Grammatical functions, phrase types and the patterns that they make."""

import re

import pytest

from fnexpand.elements.parses import parse_texts
from fnexpand.elements.valences import frame_patterns, realisations, word_patterns
from fnexpand.evaluation.realisations import accuracy
from fnexpand.lexicon import annotations
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.records import Element, Example


def marked(written):
    """The `*target*` and each `[element]`."""
    text, spans = "", {"*": [], "[": []}
    for piece in re.split(r"(\*.*?\*|\[.*?\])", written):
        words = piece.strip("*[]")
        spans.get(piece[:1], []).append((len(text), len(text) + len(words)))
        text += words
    return Example(text, tuple(spans["*"]), "", tuple(Element("E", (s,)) for s in spans["["]))


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("[She] *gave* [the book] [to her brother].", "NP.Ext NP.Obj PP[to].Dep"),
        ("[The house] was *built* [quickly] [by her father].", "NP.Ext AVP.Dep PP[by].Dep"),
        ("[They] *decided* [to sell the farm].", "NP.Ext VPto.Dep"),
        ("[He] *believes* [that the earth is flat].", "NP.Ext Sfin.Dep"),
        ("[We] *accused* [him] [of stealing the money].", "NP.Ext NP.Obj PPing[of].Dep"),
        ('["I am leaving now,"] [she] *whispered*.', "QUO.Dep NP.Ext"),
        ("[The mayor's] *decision* surprised us.", "Poss.Gen"),
        ("They shut the [shoe] *factory*.", "N.Dep"),
        ("She bought a [very] *expensive* [coat].", "AVP.Dep N.Head"),
        ("[The man] tried to *open* [the door].", "NP.Ext NP.Obj"),
        ("[He] *walked* [right into the room].", "NP.Ext PP[into].Dep"),
    ],
)
def test_plain_sentences_get_framenets_labels(nlp, written, expected):
    example = marked(written)
    (parse,) = parse_texts([example.text], nlp)
    assert " ".join(f"{r.phrase}.{r.function}" for r in realisations(example, parse)) == expected


def test_a_pattern_is_counted_whatever_the_order_of_its_words(nlp):
    examples = list(map(marked, ["[Now] [we] *left*.", "[We] *left* [now].", "We *left*."]))
    counts = word_patterns(examples, parse_texts((e.text for e in examples), nlp))
    assert {" ".join(map(str, p)): n for p, n in counts.items()} == {"E.AVP.Dep E.NP.Ext": 2}


def test_a_frames_patterns_are_the_releases_less_what_is_not_expressed(cut_release):
    lexicon = Lexicon(cut_release({"Ingestion": ["devour.v"]}))
    counts = {" ".join(map(str, p)): n for p, n in frame_patterns(lexicon, "Ingestion").items()}
    assert counts["Ingestibles.NP.Obj Ingestor.NP.Ext"] == 10
    assert counts["Ingestibles.NP.Ext"] == 1
    assert not frame_patterns(lexicon, "Ingestion", "n")


def test_accuracy_counts_the_elements_that_have_both_labels(nlp):
    example = marked("[She] *ate* [a pie] [today].")
    gold = annotations.Annotation(
        "", 1, "eat.v", example, ("Ext", "Dep", ""), ("NP", "NP", ""), True
    )
    assert accuracy([gold], parse_texts([example.text], nlp)) == (0.5, 1.0, 2)
