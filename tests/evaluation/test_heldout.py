"""Training and the suites, for real, on a slice of FrameNet."""

import hashlib
import json
from collections import defaultdict
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain, takewhile

import pytest
from click.testing import CliRunner

from fnexpand.cli import main
from fnexpand.evaluation import fulltext, heldout
from fnexpand.lexicon.names import lemma
from fnexpand.lexicon.release import Exemplar, Release
from fnexpand.lexicon.wordnet import load_wordnet
from fnexpand.records import Entry, Example
from fnexpand.scorers import read_model
from fnexpand.scoring.folder import LEXICON, WEIGHTS, write_folder
from fnexpand.scoring.ranker.recipe import RankerRecipe
from fnexpand.training import ranker as training

SETTINGS = {"exemplars": 2, "width": 24, "folds": 2, "sdec_epochs": 1, "mixer_epochs": 8}
RECIPE = RankerRecipe.from_json(SETTINGS)
SEED = 1


class Slice(Release):
    """Up to eight units each of the first hundred frames."""

    @cached_property
    def units(self):
        by_frame = defaultdict(list)
        for unit in super().units:
            by_frame[unit.frame].append(unit)
        return tuple(unit for units in list(by_frame.values())[:100] for unit in units[:8])

    def exemplars(self, unit_id):
        return _exemplars(self.root, unit_id)

    def targets(self):
        names = {(unit.name, unit.frame) for unit in self.units}
        first = takewhile(lambda target: target.document < "ANC__J", super().targets())
        return (target for target in first if (target.lu, target.frame) in names)


@cache
def _exemplars(root, unit_id):
    return Release(root).exemplars(unit_id)[:6]


def is_held(key):
    return int(hashlib.sha256(f"{SEED}:{key}".encode()).hexdigest(), 16) % 10 == 0


class Spoiled(Slice):
    """The definitions, sentences and relations of all that the benchmark holds out are changed."""

    @cached_property
    def spoiled(self):
        return {u.id for u in self.units if is_held(u.frame) or is_held(lemma(u.name))}

    @cached_property
    def relations(self):
        return tuple(r for r in super().relations if not is_held(r.parent) and not is_held(r.child))

    def frame(self, name):
        frame = super().frame(name)
        texts = {
            n: "spoiled" if n in self.spoiled else d for n, d in frame.unit_definitions.items()
        }
        definition = "spoiled" if is_held(name) else frame.definition
        return replace(frame, definition=definition, unit_definitions=texts)

    def exemplars(self, unit_id):
        if unit_id in self.spoiled:
            return [Exemplar(n, Example("It is spoiled.", ((6, 13),))) for n in range(3)]
        return super().exemplars(unit_id)


def trained_in_heldout(release, folder):
    """The files of the model that the suite asks."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(heldout, "predict", lambda m, *_: write_folder(m.stored(), folder) or [])
        list(heldout.run(release, RECIPE, [SEED], "cpu"))
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture(scope="module")
def clean(release, tmp_path_factory):
    return trained_in_heldout(Slice(release.root), tmp_path_factory.mktemp("clean"))


def test_nothing_held_reaches_training_tuning_or_calibration(release, clean, tmp_path):
    lexicon = json.loads(clean[LEXICON])
    assert not any(is_held(lemma(name)) for name in lexicon["units.name"])
    assert not any(map(is_held, [*lexicon["frames.name"], *chain(*lexicon["relations"])]))
    assert trained_in_heldout(Spoiled(release.root), tmp_path) == clean


def test_a_single_unit_in_training_does_change_the_model(release, clean, tmp_path):
    spoiled = Spoiled(release.root)
    spoiled.spoiled = {next(u.id for u in spoiled.units if u.id not in spoiled.spoiled)}
    assert trained_in_heldout(spoiled, tmp_path)[WEIGHTS] != clean[WEIGHTS]


def test_interrupted_training_resumes_to_the_same_model(release, clean, tmp_path, monkeypatch):
    fit_core, fitted = training.fit_core, []

    def interrupted_once(*arguments):
        fitted.append(arguments)
        if len(fitted) == 2:
            raise KeyboardInterrupt
        return fit_core(*arguments)

    monkeypatch.setattr(training, "fit_core", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        trained_in_heldout(Slice(release.root), tmp_path)
    assert trained_in_heldout(Slice(release.root), tmp_path) == clean
    # The first fold, the second one twice, and the whole.
    assert len(fitted) == 4


@pytest.fixture
def command(monkeypatch, tmp_path):
    monkeypatch.setattr("fnexpand.lexicon.release.Release", Slice)
    (tmp_path / "recipe.json").write_text(json.dumps(SETTINGS))

    def run(*arguments):
        options = ["--recipe", tmp_path / "recipe.json", "--device", "cpu", "-o", tmp_path / "out"]
        result = CliRunner().invoke(main, [*arguments, *map(str, options)], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


def test_heldout_prints_each_condition_and_saves_its_predictions(command, tmp_path):
    lines = command("evaluate", "heldout", "--format", "jsonl").splitlines()
    records = {record["condition"]: record for record in map(json.loads, lines)}
    assert list(records) == list(heldout.CONDITIONS)
    assert records["entry"]["top1"] > 0.4 and records["entry"]["top5"] > records["entry"]["top1"]
    saved = (tmp_path / "out" / "heldout-predictions.jsonl").read_text().splitlines()
    assert len(saved) == sum(r["normal"] + r["anomalous"] for r in records.values())
    assert (tmp_path / "out" / "reliability.png").read_bytes().startswith(b"\x89PNG")


def test_fulltext_prints_its_measures(command):
    lines = command("evaluate", "fulltext", "--format", "jsonl").splitlines()
    records = {record["measure"]: record for record in map(json.loads, lines)}
    assert all(tuple(record) == fulltext.COLUMNS for record in records.values())
    assert records["accuracy with the lexicon"]["value"] > 0.9
    assert records["targets found"]["value"] > 0.7


def test_a_trained_scorer_answers(command, tmp_path, release):
    command("train")
    model = read_model(tmp_path / "out")
    assert (model.recipe, len(model.memory.units.name)) == (RECIPE, len(Slice(release.root).units))
    scorer = model.scorer(load_wordnet())
    answer = scorer.assign([Entry("glorble.v", "walk in a slow and relaxed way")])[0]
    assert "Self_motion" in [candidate["frame"] for candidate in answer.candidates]
