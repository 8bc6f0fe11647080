"""The setting `elements`."""

import pickle
import threading

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from fnexpand.elements.labeller import Labeller
from fnexpand.errors import InputError
from fnexpand.proposals.propose import propose

TEXT = "It rained.  The old woman sold a bicycle to her neighbour.\nHe gobbled the pastrami down."


@pytest.fixture(scope="module")
def parser():
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    nlp.add_pipe("fnexpand", config={"elements": True, "include_known": True})
    return nlp


def elements(doc):
    """Each target's elements, once their offsets have proved right."""
    found = [span._.fn_elements for span in doc.spans["fnexpand"]]
    for element in (element for some in found for element in some):
        assert element["text"] == " ".join(doc.text[a:b] for a, b in element["offsets"])
    return [[(e["name"], e["text"]) for e in some] for some in found]


def test_a_plain_sentence_is_parsed(parser):
    doc = parser(TEXT)
    [sold] = (span for span in doc.spans["fnexpand"] if span.text == "sold")
    seller = sold._.fn_elements[0]
    assert seller.pop("confidence") > 0.5
    assert seller == {"name": "Seller", "text": "The old woman", "offsets": [[12, 25]]}


def test_elements_follow_their_words(parser):
    expected = elements(doc := parser(TEXT))
    assert any(expected)
    packed = DocBin(docs=[doc], store_user_data=True).to_bytes()
    stored = next(DocBin().from_bytes(packed).get_docs(parser.vocab))
    names = ["fn_offsets", "fn_elements"]
    for copy in (
        stored,
        pickle.loads(pickle.dumps(doc)),
        Doc(parser.vocab).from_json(doc.to_json(underscore=names)),
    ):
        assert elements(copy) == expected
    assert elements(Doc.from_docs([doc, stored], exclude=["tensor"])) == expected * 2


def test_a_doc_that_is_cut_out_has_the_elements_that_lie_in_it(parser):
    doc = parser(TEXT)
    [sold] = (span for span in doc.spans["fnexpand"] if span.text == "sold")
    whole = [e["text"] for e in sold._.fn_elements]
    for part, expected in ((sold.sent, whole), (doc[sold.start : sold.sent.end], whole[1:])):
        cut, at = part.as_doc(copy_user_data=True), sold.start - part.start
        found = cut[at : at + 1]._.fn_elements
        assert [cut.text[slice(*e["offsets"][0])] for e in found] == expected


def test_a_stream_is_labelled_alike_and_on_the_scoring_thread(parser, monkeypatch):
    texts, threads, label = [TEXT, "", "Oh.", TEXT[12:]], set(), Labeller.label
    singly = [elements(parser(text)) for text in texts]

    def watched(self, questions):
        threads.add(threading.current_thread())
        return label(self, questions)

    monkeypatch.setattr(Labeller, "label", watched)
    assert [elements(doc) for doc in parser.pipe(texts, batch_size=2)] == singly
    assert threads and threading.current_thread() not in threads


def test_an_anomalous_word_has_none_and_without_the_setting_no_word_has(parser, nlp):
    strict = nlp.create_pipe("fnexpand", config={"elements": True, "anomaly_recall": 1})
    doc = strict(nlp("He gobbled down the cake."))
    assert [(s.label_, s._.fn_elements) for s in doc.spans["fnexpand"]] == [("ANOMALOUS", [])]
    again = nlp.create_pipe("fnexpand")(parser(TEXT))
    assert {span._.fn_elements for span in again.spans["fnexpand"]} == {None}


def test_a_missing_or_foreign_parse_is_refused(parser, nlp):
    with pytest.raises(InputError, match="needs a dependency parse"):
        parser(TEXT, disable=["parser"])
    doc = nlp("He snarfed cake.")
    doc[2].dep_ = "obj"
    with pytest.raises(InputError, match='has "obj", of Universal Dependencies'):
        parser.get_pipe("fnexpand")(doc)


def test_a_config_without_the_setting_loads():
    nlp = spacy.blank("en")
    nlp.add_pipe("fnexpand")
    config = nlp.config.copy()
    del config["components"]["fnexpand"]["elements"]
    assert spacy.util.load_model_from_config(config).get_pipe("fnexpand").settings.elements is False


def test_proposals_have_elements_of_their_own_frame_if_the_docs_have_any(parser, tagging):
    docs = [parser("Well. She gobbled down a pie."), parser("He gobbled down the cake.")]
    first, second = (next(s for s in d.spans["fnexpand"] if "gobbled" in s.text) for d in docs)
    # As if the second occurrence had been labelled for a frame that lost in the pooling.
    second._.fn_frame = "Motion"
    [word] = (p for p in propose(docs) if p.lu == "gobble down.v")
    assert [example.frame for example in word.examples] == [word.frame] * 2
    [kept] = (e for e in word.examples if e.text.startswith("She"))
    texts = [element.as_record(kept.text)["text"] for element in kept.elements]
    assert texts and texts == [e["text"] for e in first._.fn_elements]
    assert {e.frame for p in propose(tagging(TEXT)) for e in p.examples} == {None}
