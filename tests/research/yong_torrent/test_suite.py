"""`evaluate paper`, for real, on thirty frames."""

import json
from dataclasses import replace

import numpy as np
import pytest

from fnexpand.encoders.pretrained import load_tokenizer
from fnexpand.errors import InputError
from fnexpand.lexicon.release import Release
from fnexpand.lexicon.wordnet import load_wordnet
from fnexpand.records import Entry, Example
from fnexpand.research.yong_torrent import data, suite, systems
from fnexpand.research.yong_torrent.substitutes import substitutes
from fnexpand.research.yong_torrent.systems import Outcome
from fnexpand.research.yong_torrent.tasks import Task, tasks
from fnexpand.scoring.ranker.recipe import RECIPES
from fnexpand.scoring.sdec.estimator import SDECAD
from fnexpand.scoring.training_set import Labelled, TrainingSet, read_training_set
from fnexpand.training.recipes import load_recipe
from fnexpand.training.sdec import Trainer

SYSTEMS = ("sdec-ad", "ribeiro", "anwar", "arefyev", "random")


@pytest.fixture(scope="module")
def lexicon(some_frames):
    return read_training_set(Release(some_frames), exemplars=2)


@pytest.fixture(scope="module")
def run(run_command, narrow_recipe, some_frames, lexicon, tmp_path_factory):
    folder = tmp_path_factory.mktemp("suite")
    (folder / "own.csv").write_text("lu,definition\nquasar.n,a distant galactic nucleus\n")
    frame = lexicon.units[0].frame
    (folder / "plus.tsv").write_text(f"frame\tlu\texample\n{frame}\tblorp.v\tWe blorped it.\n")
    result = run_command(
        *("evaluate", "paper", "--recipe", narrow_recipe, "--framenet", some_frames, "--runs", 2),
        *("--anomalies", folder / "own.csv", "--framenet-plus", folder / "plus.tsv"),
        *("--format", "jsonl", "-o", folder),
    )
    records = map(json.loads, result.stdout.splitlines())
    return {tuple(record[key] for key in suite.KEYS): record for record in records}, result, folder


def test_every_system_has_a_record_for_each_protocol_and_kind_of_vector(run):
    records, result, _ = run
    wanted = {(s, p, d) for s in SYSTEMS for p in ("seen", "heldout") for d in (True, False)}
    assert set(records) == wanted | {("fast", "seen", True), ("fast", "seen", False)}
    assert {(r["encoder"].split("/")[1], r["runs"]) for r in records.values()} == {
        ("all-MiniLM-L6-v2", 2)
    }
    assert "presumed anomalous" in result.stderr and "ELMo rows were not run" in result.stderr
    assert "too small for some of the rows" in result.stderr


def test_sdec_ad_beats_chance_and_remembers_better_than_it_generalises(run):
    seen, held = (run[0]["sdec-ad", protocol, True] for protocol in ("seen", "heldout"))
    assert seen["bcf"] > run[0]["random", "seen", True]["bcf"] + 0.4
    assert seen["top1"] > held["top1"] > 0.2
    assert seen["auroc_adjectives"] > 0.8
    assert None not in (seen["pif_plus"], seen["auroc_own"], held["auroc_frames"])


def test_the_saved_predictions_give_the_printed_figure(run):
    records, _, folder = run
    rows = map(json.loads, (folder / "paper-predictions.jsonl").read_text().splitlines())
    rows = [row for row in rows if row["protocol"] == "heldout" and row["definitions"]]
    normal = [row["scores"]["anwar"] for row in rows if row["true_frame"]]
    odd = [row["scores"]["anwar"] for row in rows if row["anomalies"] == "frames"]
    ordered = np.mean([a > n for a in odd for n in normal])
    assert records["anwar", "heldout", True]["auroc_frames"] == pytest.approx(ordered, abs=1e-4)
    assert len(list(folder.glob("paper-*.png"))) == 5


def test_the_measures_of_two_runs_worked_out_by_hand():
    example = Example("x", ((0, 1),))
    units = tuple(Labelled(n, "x.v", f, Entry("x.v", "", (example,))) for n, f in enumerate("AAB"))
    task = Task("seen", True, TrainingSet(units, {}, ()), (), {"own": [Entry("y.v"), Entry("z.v")]})
    # The first run ranks anomaly, unit, anomaly: 5 of 6 pairs in order, precisions 1 and 2/3.
    runs = [("ABB", [0.1, 0.2, 0.7, 0.5, 0.9]), ("AAB", [0.1, 0.2, 0.3, 0.4, 0.5])]
    outcomes = (Outcome.of_frames("s", np.array(list(f), object), np.array(s)) for f, s in runs)
    (record,) = suite.summarise([suite.Result(task, outcome) for outcome in outcomes])
    expected = {"top1": 2 / 3, "pif": 2 / 3, "bcf": 2 / 3, "auroc_own": 5 / 6, "auprc_own": 5 / 6}
    for name, first in expected.items():
        assert record[name] == pytest.approx((first + 1) / 2, abs=1e-4)


def test_held_out_words_are_strangers_to_the_lexicon(lexicon):
    held = [task for task in tasks(lexicon, 1, {}, []) if task.protocol == "heldout"]
    assert [task.definitions for task in held] == [True, False]
    for task in held:
        assert {u.lemma for u in task.asked}.isdisjoint(u.lemma for u in task.lexicon.units)
    assert not any(unit.entry.definition for unit in held[1].units)


@pytest.fixture
def trainer(narrow_recipe):
    trainer = Trainer(replace(load_recipe(str(narrow_recipe)), sdec_epochs=(1, 1, 1)), "cpu")
    yield trainer
    trainer.finish()


def test_sdec_ad_learns_nothing_from_held_out_words_or_anomalies(lexicon, trainer):
    task = next(task for task in tasks(lexicon, 1, {}, []) if task.protocol == "heldout")
    other = replace(task, new=task.new[:2], anomalies={"own": [Entry("quasar.n")]})
    (whole,), (few,) = (systems.sdec_ad(some, trainer, 1) for some in (task, other))
    np.testing.assert_allclose(few.scores[:2], whole.scores[:2], rtol=1e-4)


def test_sdec_ad_never_reads_the_frames_of_framenet_plus(lexicon, trainer):
    units = [Labelled(-1, "blorp.v", f, Entry("blorp.v")) for f in list(lexicon.definitions)[:2]]
    one, other = (
        next(systems.sdec_ad(Task("seen", True, lexicon, (u,)), trainer, 1)) for u in units
    )
    assert one.scores.tolist() == other.scores.tolist()


def test_runs_differ_and_a_second_call_resumes_from_their_fits(lexicon, trainer, monkeypatch):
    task = Task("seen", True, lexicon)
    first = [outcome.scores.tolist() for outcome in systems.sdec_ad(task, trainer, 2)]
    assert first[0] != first[1]
    monkeypatch.delattr(SDECAD, "fit")
    assert [outcome.scores.tolist() for outcome in systems.sdec_ad(task, trainer, 2)] == first


def test_a_fit_that_diverges_is_refused(lexicon, narrow_recipe):
    recipe = replace(load_recipe(str(narrow_recipe)), sdec_epochs=(1, 1, 1), learning_rate=1e6)
    with pytest.raises(InputError, match="diverged"):
        Trainer(recipe, "cpu").fit(lexicon)


def test_the_adjectives_are_a_seeded_draw_that_the_lexicon_lacks(lexicon):
    drawn, again, other = (data.adjectives(lexicon, load_wordnet(), seed) for seed in (1, 1, 2))
    assert len(drawn) == 300 and drawn == again != other
    assert {entry.lu for entry in drawn}.isdisjoint(unit.entry.lu for unit in lexicon.units)


def test_substitutes_are_words_of_the_targets_kind():
    (pieces,) = substitutes([Entry("red.a", "", (Example("The car is red.", ((11, 14),)),))], "cpu")
    tokenizer = load_tokenizer(RECIPES["accurate"].context_encoder)
    assert {"blue", "green"} <= set(map(tokenizer.id_to_token, pieces))


def test_framenet_plus_gives_only_new_units_of_known_frames(lexicon, tmp_path):
    old = lexicon.units[0]
    rows = [
        "FrameNet+",
        "Frame;LU;Example",
        f"{old.frame.upper()};blorp.v;We blorped it.",
        f"{old.frame};blorp.v;They blorp.",
        f"{old.frame};{old.name};",
        "No_such_frame;zorp.v;A sentence without it.",
    ]
    (tmp_path / "plus.csv").write_text("\n".join(rows))
    (unit,) = data.framenet_plus(tmp_path / "plus.csv", lexicon, 10)
    assert (unit.name, unit.frame, len(unit.entry.examples)) == ("blorp.v", old.frame, 2)
    with pytest.raises(InputError, match=r"has no luIndex\.xml"):
        data.framenet_plus(tmp_path, lexicon, 10)
    (tmp_path / "plus.csv").write_text("\n".join(rows).replace("Example", "Sentence"))
    with pytest.raises(InputError, match="name that column `example`"):
        data.framenet_plus(tmp_path / "plus.csv", lexicon, 10)


def test_framenet_plus_as_xml(lexicon, some_frames):
    fewer = lexicon.keep(lexicon.units[1:])
    (unit,) = data.framenet_plus(some_frames, fewer, 2)
    assert (unit.name, unit.entry.definition) == (lexicon.units[0].entry.lu, "")
