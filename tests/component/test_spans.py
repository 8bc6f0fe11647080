"""Spans keep their words and their extensions, whatever else is in the pipeline."""

import pickle
from dataclasses import replace

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from fnexpand.proposals.propose import propose

TEXT = "Mary Ann Smith of New York City snarfed the pastrami and doomscrolled"


def stored(doc):
    packed = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(packed).get_docs(spacy.blank("en").vocab))


def merged(doc, *stretches):
    with doc.retokenize() as retokenizer:
        for start, end in stretches:
            retokenizer.merge(doc[start:end])
    return doc


def test_two_components_keep_their_own_extensions(answers):
    nlp = spacy.load("en_core_web_sm")
    # The first flags no word as anomalous, and the second every one.
    nlp.add_pipe("fnexpand", "lax", config={"spans_key": "lax", "anomaly_recall": 0})
    nlp.add_pipe("fnexpand", config={"anomaly_recall": 1})
    alone = {"lax": nlp(TEXT, disable=["fnexpand"]), "fnexpand": nlp(TEXT, disable=["lax"])}
    assert answers(alone["lax"], "lax") != answers(alone["fnexpand"])
    both = nlp(TEXT)
    for doc in (both, stored(both), both.copy(), nlp.get_pipe("lax")(both.copy())):
        for key, expected in alone.items():
            assert answers(doc, key) == answers(expected, key)
            assert propose(doc, spans_key=key) == propose(expected)
    assert propose(both) == propose(alone["fnexpand"])


def proposed(doc):
    """But for keyness, which counts the Doc's tokens."""
    return [replace(p, keyness=None, evidence=p.evidence | {"corpus": 0}) for p in propose(doc)]


@pytest.mark.parametrize(
    "carry", [lambda doc: doc, stored, Doc.copy, lambda doc: pickle.loads(pickle.dumps(doc))]
)
def test_spans_follow_their_words_when_names_are_merged(tagging, answers, carry):
    doc = tagging(TEXT)
    expected, proposals = answers(doc), proposed(doc)
    assert expected[-1][0] == "doomscrolled"
    doc = carry(merged(doc, (0, 3), (4, 7)))
    assert (answers(doc), proposed(doc)) == (expected, proposals)


def test_a_word_inside_a_merged_token_is_still_proposed(tagging):
    doc = tagging(TEXT)
    proposals = proposed(doc)
    assert proposed(merged(stored(doc), (0, 3), (8, 10))) == proposals
    [span] = (span for span in merged(doc, (8, 10)).spans["fnexpand"] if "pastrami" in span.text)
    assert (span.text, span._.fn_lu, span._.fn_offsets) == (
        "the pastrami",
        "pastrami.n",
        [[44, 52]],
    )
