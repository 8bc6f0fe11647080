from dataclasses import replace

import numpy as np
import pytest

from fnexpand import export
from fnexpand.english.entries import make_entry
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.senses import NONE, read_senses
from fnexpand.lexicon.wordnet import load_wordnet
from fnexpand.scorers import load_scorer, read_model
from fnexpand.scoring.ranker.views import EntryEncoder
from fnexpand.training.occurrences import shipped


def ask(scorer, lu, sentence, definition="", **options):
    return scorer.assign([make_entry(lu, definition, sentence)], **options)[0]


@pytest.fixture(scope="module")
def model():
    return read_model("fast")


@pytest.mark.parametrize(
    ("lu", "sentence", "frame"),
    [
        ("sandwich.n", "She made a [sandwich] for lunch.", "Food"),
        ("cola.n", "He drank a [cola].", "Food"),
        ("janitor.n", "The [janitor] was paid little.", "People_by_vocation"),
    ],
)
def test_everyday_words_have_their_frames(scorer, lu, sentence, frame):
    assert ask(scorer, lu, sentence).frame == frame


def test_the_sentence_chooses_the_sense(scorer):
    sentences = (
        "The firm bought a 20 percent [stake] in the bank.",
        "He hammered a wooden [stake] into the ground.",
    )
    share, post = (ask(scorer, "stake.n", sentence) for sentence in sentences)
    glosses = {sense.name: sense.gloss for sense in load_wordnet().senses("stake.n")}
    assert "share" in glosses[share.sense] and "post" in glosses[post.sense]


def test_a_confidence_leaves_room_for_the_anomaly_score(scorer):
    answers = scorer.assign([o.entry for o in shipped("training_unseen")[:300]], anomaly_recall=1)
    assert all(answer.confidence + answer.anomaly_score < 1.001 for answer in answers)
    assert 0.5 < max(a.confidence for a in answers if a.status == "anomalous") < 0.9


def test_a_definition_wins_against_a_label(scorer):
    answer = ask(scorer, "sandwich.n", [], "a warm woollen coat with a hood, worn in winter")
    assert answer.frame == "Clothing"


def test_a_known_word_in_another_sense_is_doubted_and_reported(scorer):
    usual, loan = (
        "She showed a keen [interest] in music.",
        "The bank pays 5 percent [interest] on deposits.",
    )
    assert ask(scorer, "interest.n", usual, new_senses=True).status == "known"
    assert ask(scorer, "interest.n", loan, new_senses=True).status != "known"
    assert ask(scorer, "interest.n", loan).confidence < 0.5


def test_a_correction_to_the_table_needs_no_training(model):
    wordnet = load_wordnet()
    table = {**read_senses(wordnet), wordnet.numbers()["pastrami.n.01"]: ("Intoxicants",)}
    scorer = replace(model, table=table).scorer(wordnet)
    assert ask(scorer, "pastrami.n", "We had some [pastrami].").frame == "Intoxicants"


def test_a_frame_from_an_expansion_wins_against_a_label_of_none(scorer, make_proposal, tmp_path):
    wordnet, muon = load_wordnet(), ("muon.n", "The atom emits a [muon] as it decays.")
    assert read_senses(wordnet)[wordnet.numbers()["muon.n.01"]] == (NONE,)
    assert ask(scorer, *muon, anomaly_recall=0.3).status == "anomalous"

    sentences = {
        "electron.n": "An [electron] orbits the nucleus.",
        "proton.n": "The beam fires each [proton] at a target.",
        "neutron.n": "A free [neutron] soon decays.",
        "boson.n": "The detector recorded a [boson].",
    }
    accepted = [
        make_proposal(lu, "Particles", text, decision="accept", definition=sense.gloss)
        for lu, text in sentences.items()
        for sense in wordnet.senses(lu)[:1]
    ]
    (frames := tmp_path / "frames.yaml").write_text(
        "- {name: Particles, definition: A Particle is an elementary unit of matter or energy.}"
    )
    export(accepted, tmp_path / "physics", frames=frames)
    answer = ask(
        load_scorer(lexicon=Lexicon(expansion=tmp_path / "physics")), *muon, anomaly_recall=0.3
    )
    assert (answer.status, answer.frame) == ("assigned", "Particles")
    assert answer.confidence > answer.anomaly_score


def test_what_was_encoded_ahead_lies_where_the_encoder_puts_it(model):
    entries = [make_entry(name) for name in ("film.n", "mosey.v", "zorp.n")]
    ahead, afresh = (
        model.space.place(EntryEncoder(model.recipe, load_wordnet(), ahead=some).views(entries))
        for some in (model.ahead, None)
    )
    assert not np.array_equal(ahead.glosses, afresh.glosses)
    for view in ("glosses", "word", "headword", "joint"):
        assert (getattr(ahead, view) * getattr(afresh, view)).sum(1).min() > 0.99
