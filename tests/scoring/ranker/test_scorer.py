import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from fnexpand import Entry, Example, InputError, ModelError
from fnexpand.english.entries import make_entry
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.proposals.vectors import scorer_tag
from fnexpand.scorers import load_scorer, read_model
from fnexpand.scoring import folder
from fnexpand.scoring.ranker.recipe import RECIPES

ENTRIES = [
    make_entry("traipse off.v", examples=["They [traipsed off] through the muddy fields."]),
    make_entry("glorble.v", "eat greedily and noisily"),
    make_entry("peeved.a", examples=["She was [peeved] at him.", "He felt [peeved] about it."]),
    make_entry("zorp.n"),
    make_entry("run.v", examples=["She [runs] a large company."]),
    make_entry("parka.n", "a warm coat with a hood", ["He wore a [parka]."]),
    make_entry("mitochondrion.n", examples=["Each [mitochondrion] has its own DNA."]),
]


def test_plain_cases_get_their_frames(scorer):
    frames = [answer.candidates[0]["frame"] for answer in scorer.assign(ENTRIES)]
    assert (frames[0], frames[1], frames[5]) == ("Self_motion", "Ingestion", "Clothing")


def test_an_answer_is_whole(scorer):
    for answer in scorer.assign(ENTRIES):
        shares = [candidate["probability"] for candidate in answer.candidates]
        assert len(shares) == 5 and shares == sorted(shares, reverse=True)
        assert answer.confidence == shares[0] and sum(shares) < 1.001
        assert (answer.frame is None) == (answer.status == "anomalous")
        assert answer.neighbours and answer.reconstruction_error > 0


def test_answers_do_not_depend_on_the_batch(scorer):
    alone = scorer.assign(ENTRIES, batch_size=1)
    assert scorer.assign(ENTRIES * 9)[: len(ENTRIES)] == alone
    assert scorer.assign(ENTRIES[::-1]) == alone[::-1]


def test_a_word_with_nothing_known_of_it_gets_little_confidence(scorer):
    assert scorer.assign([ENTRIES[3]])[0].confidence < 0.4


def test_anomaly_recall_moves_the_threshold(scorer):
    def flagged(recall):
        return sum(a.status == "anomalous" for a in scorer.assign(ENTRIES, anomaly_recall=recall))

    assert flagged(0) == 0 < flagged(0.7) < flagged(1)
    with pytest.raises(InputError, match="from 0 to 1"):
        flagged(70)


def test_a_known_word_gets_its_frame_in_context(scorer):
    sentences = ["He [fired] the gun at the target.", "The company [fired] her from her job."]
    shot, sacked = scorer.assign([make_entry("fire.v", examples=[s]) for s in sentences])
    assert (shot.status, sacked.status, sacked.frame) == ("known", "known", "Firing")
    assert shot.frame in ("Use_firearm", "Shoot_projectiles")


def test_a_definition_tells_a_new_sense_from_a_listed_one(scorer):
    entries = [
        make_entry("saunter.v", "walk slowly"),
        make_entry("tweet.v", "post a message on Twitter"),
    ]
    assert [a.status == "known" for a in scorer.assign(entries, new_senses=True)] == [True, False]
    assert [a.status for a in scorer.assign(entries)] == ["known", "known"]


@pytest.mark.parametrize(
    "example",
    [
        Example("word " * 2000 + "zorp", ((10000, 10004),)),
        Example("\u200b\u200b", ((0, 1),)),
        Example("[SEP] \ud800 zorp", ((8, 12),)),
    ],
)
def test_any_sentence_has_an_answer(scorer, example):
    assert 0 < scorer.assign([Entry("zorp.v", "", (example,))])[0].confidence < 1


def test_a_non_lexical_frame_is_never_a_candidate(scorer, release):
    closed = {frame for frame in release.frame_names if frame not in scorer.frames}
    assert "Chemical_potency" in closed
    answer = scorer.assign([make_entry("potentish.a", "of a drug or drink: strong, potent")])[0]
    assert closed.isdisjoint(candidate["frame"] for candidate in answer.candidates)


def test_vectors_have_length_one_with_any_views(scorer):
    np.testing.assert_allclose(np.linalg.norm(scorer.embed(ENTRIES), axis=1), 1, atol=1e-5)


def test_a_scorer_follows_a_smaller_release(small_release):
    scorer = load_scorer(lexicon=Lexicon(small_release))
    answer = scorer.assign([ENTRIES[1]], anomaly_recall=0)[0]
    assert [c["frame"] for c in answer.candidates] == ["Ingestion", "Ingest_substance"]


@pytest.mark.parametrize("name", RECIPES)
def test_each_shipped_scorer_has_its_recipe_and_all_of_framenet(name, release):
    model = read_model(folder.model_folder(name))
    assert (model.stored().recipe, model.release) == (RECIPES[name].to_json(), "1.7")
    assert len(model.memory.units.name) == len(release.units)


@pytest.fixture
def copy(tmp_path, scorer):
    return shutil.copytree(folder.model_folder("fast"), tmp_path / "model")


@pytest.mark.parametrize("file", [folder.WEIGHTS, folder.SENSES, folder.LEXICON, folder.SETTINGS])
@pytest.mark.parametrize("damage", [lambda b: b[: len(b) // 2], lambda b: b[:-9] + b"12345678}"])
def test_a_damaged_model_is_named(copy, file, damage):
    (copy / file).write_bytes(damage((copy / file).read_bytes()))
    with pytest.raises(ModelError, match="is damaged"):
        load_scorer(copy)


def test_a_newer_format_is_refused(copy):
    settings = json.loads((copy / folder.SETTINGS).read_text())
    (copy / folder.SETTINGS).write_text(json.dumps({**settings, "format_version": 99}))
    with pytest.raises(ModelError, match=r"version 99.*Upgrade"):
        load_scorer(copy)


def test_a_model_reads_back_as_it_was_written(copy, tmp_path):
    folder.write_folder(read_model(copy).stored(), tmp_path / "again")
    for file in copy.iterdir():
        assert (tmp_path / "again" / file.name).read_bytes() == file.read_bytes()


def test_a_folder_of_other_files_is_not_replaced(copy):
    with pytest.raises(InputError, match="--force"):
        folder.check_destination(copy, force=False)
    (copy / "notes.txt").touch()
    with pytest.raises(InputError, match="not a scorer's"):
        folder.check_destination(copy, force=True)


def test_a_scorers_identity_is_that_of_its_files(copy, scorer):
    assert load_scorer(copy).identity == scorer.identity
    stored = read_model(copy).stored()
    stored.arrays["space.word"] = stored.arrays["space.word"] * 2
    folder.write_folder(stored, copy.with_name("other"))
    other = load_scorer(copy.with_name("other"))
    assert other.calibration == scorer.calibration
    assert scorer_tag(other.pooling()) != scorer_tag(scorer.pooling())


def test_the_accurate_scorer_answers():
    read_model("accurate").fetch_encoders()
    answers = load_scorer("accurate").assign([ENTRIES[0], ENTRIES[1], ENTRIES[5]])
    assert [a.candidates[0]["frame"] for a in answers] == ["Self_motion", "Ingestion", "Clothing"]


def test_a_folder_of_version_1_answers_as_it_did():
    model = read_model(Path(__file__).parents[1] / "version_1")
    entries = [
        make_entry("glorble.v", "walk in a slow and relaxed way"),
        make_entry("mosey.v", examples="We moseyed home."),
    ]
    answers = model.scorer(Lexicon().wordnet).assign(entries)
    assert [answer.candidates[0]["frame"] for answer in answers] == ["Self_motion"] * 2
    numbers = [number for a in answers for number in (a.confidence, a.anomaly_score)]
    assert numbers == pytest.approx([0.1913, 0.8338, 0.2215, 0.3445], abs=0.01)
