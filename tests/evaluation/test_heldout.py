"""Training and the suites, for real, on a slice of FrameNet."""

import hashlib
import json
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain, takewhile

import pytest
from click.testing import CliRunner

from fnexpand.cli import main
from fnexpand.english.entries import make_entry
from fnexpand.evaluation import fulltext, heldout
from fnexpand.lexicon.names import lemma
from fnexpand.lexicon.release import Exemplar, Release
from fnexpand.lexicon.wordnet import load_wordnet
from fnexpand.records import Entry, Example
from fnexpand.scorers import read_model
from fnexpand.scoring.folder import LEXICON, WEIGHTS, write_folder
from fnexpand.scoring.ranker.recipe import RankerRecipe
from fnexpand.scoring.training_set import read_training_set
from fnexpand.training import fitting
from fnexpand.training import ranker as training
from fnexpand.training.splits import split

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


def test_folds_of_other_features_are_not_resumed(tmp_path, monkeypatch):
    features = tmp_path / "scoring" / "features.py"
    features.parent.mkdir()
    monkeypatch.setattr(fitting, "_PACKAGE", tmp_path)
    features.write_text("WIDTH = 1")
    before = fitting.checkpoint(RECIPE)
    assert fitting.checkpoint(RECIPE) == before
    features.write_text("WIDTH = 20")
    assert fitting.checkpoint(RECIPE) != before


@pytest.mark.parametrize("view", ["contexts", "definition", "glosses"])
def test_a_release_that_wholly_lacks_a_view_trains(release, view, tmp_path):
    lexicon = read_training_set(Slice(release.root), exemplars=2)
    change = {
        "contexts": lambda entry: replace(entry, examples=()),
        "definition": lambda entry: replace(entry, definition=""),
        "glosses": lambda entry: replace(entry, lu=f"{lemma(entry.lu)}qx.num"),
    }[view]
    lexicon = lexicon.keep(replace(unit, entry=change(unit.entry)) for unit in lexicon.units)
    write_folder(training.train(lexicon, RECIPE, load_wordnet()).stored(), tmp_path / "model")
    model = read_model(tmp_path / "model")
    assert model.recipe.without == (view,)
    entry = make_entry("stroll.v", "walk in a slow and relaxed way", ["We [strolled] home."])
    [answer] = model.scorer(load_wordnet()).assign([entry], lexicon=False)
    assert "Self_motion" in [candidate["frame"] for candidate in answer.candidates]


def test_pooled_sentences_are_whole(release, clean, tmp_path, monkeypatch):
    for name, content in clean.items():
        (tmp_path / name).write_bytes(content)
    part, pooled, asked = Slice(release.root), heldout._pooled, []
    held = split(read_training_set(part, exemplars=2), SEED)
    held = replace(held, normal=held.normal[:12], anomalous=held.anomalous[:1])
    monkeypatch.setattr(
        heldout, "_pooled", lambda s, entry: asked.append(entry) or pooled(s, entry)
    )
    list(heldout.predict(read_model(tmp_path), held, part, load_wordnet(), "cpu"))
    whole = {e.example for q in (*held.normal, *held.anomalous) for e in part.exemplars(q.id)}
    assert asked and all(whole.issuperset(entry.examples) for entry in asked)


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
    assert list(records) == [*heldout.CONDITIONS, heldout.POOLED]
    assert records["entry"]["top1"] > 0.4 and records["entry"]["top5"] > records["entry"]["top1"]
    saved = (tmp_path / "out" / "heldout-predictions.jsonl").read_text().splitlines()
    assert len(saved) == sum(r["normal"] + r["anomalous"] for r in records.values())
    assert (tmp_path / "out" / "reliability.png").read_bytes().startswith(b"\x89PNG")


class Ambiguous(Slice):
    """Also every sense of the thirty ambiguous names that the first documents use most."""

    @cached_property
    def units(self):
        whole = Release(self.root)
        senses = Counter(unit.name for unit in whole.units)
        first = takewhile(lambda target: target.document < "ANC__J", whole.targets())
        names = dict(Counter(t.lu for t in first if senses[t.lu] > 1).most_common(30))
        more = (unit for unit in whole.units if unit.name in names)
        return tuple(dict.fromkeys([*Slice(self.root).units, *more]))


def test_fulltext_tells_the_senses_of_ambiguous_words_apart(command, monkeypatch):
    monkeypatch.setattr("fnexpand.lexicon.release.Release", Ambiguous)
    lines = command("evaluate", "fulltext", "--format", "jsonl").splitlines()
    records = {record["measure"]: record for record in map(json.loads, lines)}
    assert all(tuple(record) == fulltext.COLUMNS for record in records.values())
    ambiguous = records["accuracy on ambiguous targets"]
    assert ambiguous["count"] > 100 and ambiguous["value"] > 0.7
    assert records["targets found"]["value"] > 0.7


def test_a_trained_scorer_answers(command, tmp_path, release):
    command("train")
    model = read_model(tmp_path / "out")
    assert (model.recipe, len(model.memory.units.name)) == (RECIPE, len(Slice(release.root).units))
    scorer = model.scorer(load_wordnet())
    answer = scorer.assign([Entry("glorble.v", "walk in a slow and relaxed way")])[0]
    assert "Self_motion" in [candidate["frame"] for candidate in answer.candidates]
