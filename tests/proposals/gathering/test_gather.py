import base64
import pickle
import random

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin

from fnexpand.documents.sentences import Sentences
from fnexpand.errors import InputError
from fnexpand.proposals.gathering.evidence import Evidence
from fnexpand.proposals.propose import propose
from fnexpand.proposals.vectors import vector_in
from fnexpand.records import NO_DEFINITION

TEXTS = [
    "It rained all day. He snarfed the whole cake before dinner. Then he slept.",
    "She snarfed her noodles and ran to the bus.",
    "",
    "They doomscrolled for hours, and then we spun the new server up.",
]


@pytest.fixture(scope="module")
def docs():
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    nlp.add_pipe("fnexpand", config={"anomaly_recall": 0.0, "include_known": True})
    docs = list(nlp.pipe(TEXTS))
    for number, doc in enumerate(docs):
        doc._.fn_source = f"{number}.txt"
    return docs


def targets(proposal):
    return {(e.source, *(e.text[a:b] for a, b in e.offsets)) for e in proposal.examples}


def test_tagged_text_gives_one_proposal_for_a_word_with_its_sentences(docs):
    proposals = {p.lu: p for p in propose(docs)}
    snarf = proposals["snarf.v"]
    assert snarf.count == 2
    assert targets(snarf) == {("0.txt", "snarfed"), ("1.txt", "snarfed")}
    assert "He snarfed the whole cake before dinner." in {e.text for e in snarf.examples}
    assert snarf.frame == snarf.predicted_frame == snarf.candidates[0]["frame"]
    assert len(snarf.candidates) == 5 and snarf.neighbours
    assert targets(proposals["spin up.v"]) == {("3.txt", "spun", "up")}
    assert proposals["doomscroll.v"].definition == NO_DEFINITION
    assert "sleep.v" not in proposals


def test_a_proposals_vector_is_that_of_its_spans_together(docs):
    spans = [span._ for doc in docs for span in doc.spans["fnexpand"]]
    assert all(bool(span.fn_vector) == (span.fn_status != "known") for span in spans)
    rows = [
        np.frombuffer(base64.b64decode(s.fn_vector), np.int8) for s in spans if s.fn_lu == "snarf.v"
    ]
    [snarf] = [p for p in propose(docs) if p.lu == "snarf.v"]
    assert vector_in(snarf.evidence).values.tolist() == np.sum(rows, axis=0).tolist()


def test_stored_docs_give_the_same_proposals(docs):
    stored = DocBin(docs=docs, store_user_data=True).to_bytes()
    restored = list(DocBin().from_bytes(stored).get_docs(docs[0].vocab))
    assert propose([docs[0], *reversed(restored[1:])]) == propose(docs)


def test_docs_without_scores_are_refused(docs, nlp):
    bare = DocBin().from_bytes(DocBin(docs=docs).to_bytes()).get_docs(docs[0].vocab)
    for given, repair in [(bare, "store_user_data"), (nlp("Hi."), "add_pipe"), (TEXTS, "nlp.pipe")]:
        with pytest.raises(InputError, match=repair):
            propose(given)


def test_two_senses_give_two_proposals_and_a_stray_does_not(evidence, uses):
    found = evidence(
        *uses("tank.v", "Success_or_failure", 6),
        *uses("tank.v", "Filling", 4),
        *uses("snarf.v", "Ingestion", 5),
        *uses("snarf.v", "Theft", 1),
    )
    proposals = propose(found)
    assert {(p.lu, p.frame, p.count) for p in proposals} == {
        ("tank.v", "Success_or_failure", 6),
        ("tank.v", "Filling", 4),
        ("snarf.v", "Ingestion", 6),
    }
    assert all(p.frame in example.text for p in proposals for example in p.examples)
    assert [p.count for p in propose(found, min_count=5)] == [6, 6]


def test_a_words_anomalous_occurrences_are_one_proposal(evidence, uses):
    found = evidence(*uses("yeet.v", "Filling", 3, 0.9), *uses("yeet.v", "Theft", 3, 0.9))
    [proposal] = propose(found)
    assert (proposal.status, proposal.frame, proposal.count) == ("anomalous", None, 6)


def test_spellings_of_a_word_are_one_proposal(evidence, uses):
    found = evidence(
        *uses("tokenise.v", "Separating", 1),
        *uses("tokenize.v", "Separating", 2),
        *uses("timbre.n", "Sounds", 1),
        *uses("chancre.n", "Medical_conditions", 1),
        *uses("chancer.n", "People", 1),
        *uses("re-lay.v", "Placing", 1),
        *uses("relay.v", "Telling", 2),
    )
    counts = {p.lu: p.count for p in propose(found)}
    assert (counts["tokenize.v"], counts["relay.v"], counts["re-lay.v"]) == (3, 2, 1)


def test_the_best_examples_are_whole_sentences_and_differ(evidence):
    good = "The dog [snarfed] the sandwich while we were talking."
    sentences = ["[snarfed] lol", "SNARF 12 | 14 | [snarfed] | 9 | 3 | 77 | x=4", good, good]
    [proposal] = propose(evidence(*(("snarf.v", "Ingestion", s) for s in sentences)))
    assert proposal.count == 4 and len(proposal.examples) == 3
    assert proposal.examples[0].text.startswith("The dog")


@pytest.mark.parametrize(
    ("lu", "frame", "words"),
    [
        ("pilfer.v", "Theft", "make off with"),
        ("mouse.n", "Animals", "rodents"),
        ("mouse.n", "Gizmo", "electronic device"),
        ("bolt.v", "Ingestion", "swallow|eat"),
        ("bolt.v", "Fleeing", "run away|leave suddenly"),
    ],
)
def test_the_gloss_fits_the_frame_and_is_credited(evidence, lu, frame, words):
    [proposal] = propose(evidence((lu, frame, "A [word].")))
    assert any(word in proposal.definition for word in words.split("|"))
    assert "WordNet" in proposal.definition


def test_a_terms_definition_comes_before_wordnets(evidence, uses):
    [proposal] = propose(evidence(*uses("mouse.n", "Animals", 2), definition="a lab animal"))
    assert proposal.definition == "a lab animal"


@pytest.mark.parametrize("seed", range(5))
def test_any_division_and_order_gives_the_same_proposals(evidence, seed):
    rng = random.Random(seed)
    names = ["Ingestion", "Theft", "Filling", "Placing"]
    occurrences = [
        (
            rng.choice(["snarf.v", "bolt.v", "tokenise.v", "tokenize.v"]),
            dict(zip(rng.sample(names, 2), [rng.uniform(0.4, 0.8), 0.2], strict=True)),
            f"{rng.choice(['We', 'so they'])} [did] {'it ' * rng.randrange(12)}now.",
            rng.random(),
        )
        for _ in range(150)
    ]
    whole = propose(evidence(*occurrences))
    rng.shuffle(occurrences)
    total = Evidence()
    for start in range(7):
        total.merge(pickle.loads(pickle.dumps(evidence(*occurrences[start::7]))))
    assert propose(total) == whole
    assert sum(p.count for p in whole) == 150


def test_evidence_does_not_grow_with_the_text(evidence, uses):
    small, large = (evidence(*uses("snarf.v", "Ingestion", n)) for n in (1200, 3600))
    assert len(pickle.dumps(large)) < 1.02 * len(pickle.dumps(small))


def test_evidence_of_two_calibrations_is_refused(evidence):
    other = evidence()
    other.pooling = {**other.pooling, "threshold": 0.9}
    with pytest.raises(InputError, match="same settings"):
        evidence().merge(other)


@pytest.mark.parametrize("seed", range(5))
def test_an_example_holds_its_target_and_is_never_long(seed):
    rng = random.Random(seed)
    words = ["café", "𝒳", "so", "on", "\n", "  ", "x" * 400, *["end."] * (seed % 2)]
    doc = spacy.blank("en")(" ".join(rng.choices(words, k=300)))
    sentences = Sentences(doc, "a.txt")
    for token in (token for token in doc if not token.is_space):
        example = sentences.around([[token.idx, token.idx + len(token)]])
        [(start, end)] = example.offsets
        assert example.text[start:end] == token.text
        assert example.text == example.text.strip() and len(example.text) <= 600 + len(token)
