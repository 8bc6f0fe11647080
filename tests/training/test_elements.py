"""Training a labeller and measuring it, on a few of the release's documents."""

import json

import pytest

from fnexpand.elements.model import labeller_file, read_labeller
from fnexpand.lexicon.annotations import of_document, of_unit
from fnexpand.lexicon.fulltext_split import DEVELOPMENT, TEST
from fnexpand.lexicon.release import Release
from fnexpand.scorers import read_model
from fnexpand.training.elements.recipe import ElementsRecipe, choose

DOCUMENTS = ("ANC__110CYL067.xml", "ANC__110CYL072.xml", "ANC__110CYL068.xml", "ANC__110CYL070.xml")


@pytest.fixture(scope="module")
def letters(cut_release):
    """A test document, a development one and two more, with their frames and one LU."""
    kept = {"Assistance": {"help.v"}}
    for target in Release(cut_release(kept, DOCUMENTS)).targets():
        kept.setdefault(target.frame, set())
    return cut_release(kept, DOCUMENTS)


def test_nothing_that_is_reported_on_is_learnt(letters):
    release, recipe = Release(letters), ElementsRecipe(seed=1, withhold_frames=True)
    running = [a for name in release.documents for a in of_document(release, name)]
    test, development = (
        {a.sentence_id for a in running if a.document in part} for part in (TEST, DEVELOPMENT)
    )
    assert test & {a.sentence_id for a in of_unit(release, release.units[0])}
    assert any(map(recipe.withholds_lemma, running))
    assert any(map(recipe.withholds_frame, running))

    lessons, aside = choose(release, recipe)

    assert {bool(a.document) for a in lessons} == {True, False}
    assert not (test | development) & {a.sentence_id for a in lessons}
    assert {a.sentence_id for a in aside} <= development
    assert not any(
        recipe.withholds_lemma(a) or recipe.withholds_frame(a) for a in (*lessons, *aside)
    )


def test_a_trained_labeller_goes_beside_a_scorer_and_has_learnt(letters, run_command, tmp_path):
    recipe, folder = tmp_path / "recipe.json", tmp_path / "mine"
    recipe.write_text('{"base": "elements", "epochs": 2, "exemplars": 5}')
    command = ("train", "--recipe", recipe, "--framenet", letters, "--device", "cpu", "-o", folder)
    run_command(*command)
    assert read_model(folder).calibration == read_model("fast").calibration
    assert read_labeller(labeller_file(folder)).recipe["exemplars"] == 5
    assert "Add --force" in run_command(*command, status=1).output

    def measure(*flags):
        suite = ("evaluate", "elements", "--framenet", letters, "--format", "jsonl", *flags)
        return [json.loads(line) for line in run_command(*suite).stdout.splitlines()]

    own, shipped = measure("--model", folder), measure("-o", tmp_path / "out")
    assert 0.15 < own[0]["f1"] < shipped[0]["f1"]
    assert shipped[0]["f1"] > 0.6
    assert [(r["condition"], r.get("elements")) for r in shipped] == [
        ("all targets", "all"),
        ("all targets", "core"),
        ("held-out lemmas", "all"),
        ("held-out lemmas", "core"),
        ("gold spans", None),
    ]
    lines = (tmp_path / "out" / "elements-predictions.jsonl").read_text().splitlines()
    gold, found = (
        {
            (n, e["name"], str(e["offsets"]))
            for n, p in enumerate(map(json.loads, lines))
            for e in p[key]
        }
        for key in ("true_elements", "elements")
    )
    assert shipped[0]["recall"] == round(len(gold & found) / len(gold), 4)
    assert shipped[0]["precision"] == round(len(gold & found) / len(found), 4)


def test_a_release_without_elements_is_refused(cut_release, run_command, tmp_path):
    bare = cut_release({"Ingestion": ()})
    command = ("train", "--recipe", "elements", "--framenet", bare, "-o", tmp_path / "mine")
    assert "too few sentences" in run_command(*command, status=1).output
    assert not (tmp_path / "mine").exists()


def test_a_scorers_recipe_and_a_labellers_are_not_confused(run_command):
    wrong = run_command("evaluate", "heldout", "--recipe", "elements", status=1)
    assert "evaluate elements" in wrong.output
    assert "labeller" in run_command("evaluate", "elements", "--recipe", "fast", status=2).output
