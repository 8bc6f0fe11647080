"""The paper's vectors, and a scorer trained on them, in the product's other commands."""

import json
from dataclasses import replace

import numpy as np
import pytest
import spacy

import fnexpand
from fnexpand.encoders.transformer import Encoder
from fnexpand.errors import InputError
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.records import Entry, Example
from fnexpand.scorers import load_scorer
from fnexpand.scoring.sdec.recipe import PaperRecipe
from fnexpand.scoring.sdec.vectors import UnitVectors
from fnexpand.training.recipes import load_recipe


def test_the_named_recipe_has_the_published_width():
    recipe = load_recipe("paper")
    assert recipe.sdec_sizes == (7500, 1000)
    assert PaperRecipe.from_json(json.loads(json.dumps(recipe.to_json()))) == recipe


def test_another_encoder_is_read_at_its_last_four_layers():
    recipe = load_recipe("paper", "sentence-transformers/all-MiniLM-L6-v2")
    assert recipe.encoder.layers == (3, 4, 5, 6)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"width": 3}, "`width` is not one of"),
        ({"sdec_epochs": [1, 2]}, r"such as \[5, 20, 5\]"),
        ({"definitions": "no"}, "such as true"),
        ({"exemplars": 0}, "`exemplars` cannot be 0"),
        ({"exemplars": True}, "`exemplars` cannot be True"),
        ({"encoder": None}, "`encoder` cannot be None"),
        ({"encoder": {"name": 5, "layers": [1]}}, "`encoder.name` cannot be 5"),
        ({"encoder": {"name": "x", "layers": [1], "depth": 2}}, "no setting `encoder.depth`"),
        ({"encoder": "no/such/elmo/"}, "There is no folder no/such/elmo/"),
    ],
)
def test_a_wrong_setting_is_named(settings, message, tmp_path):
    (tmp_path / "recipe.json").write_text(json.dumps({"base": "paper", **settings}))
    with pytest.raises(InputError, match=message):
        load_recipe(str(tmp_path / "recipe.json"))


def test_a_vector_is_the_mean_target_plus_the_definitions_content_words(narrow_recipe):
    recipe = load_recipe(str(narrow_recipe))
    examples = (Example("He ate it.", ((3, 6),)), Example("We eat.", ((3, 6),)))
    entry = Entry("eat.v", "to put food into the mouth, and swallow", examples)
    first, second, words = Encoder(recipe.encoder).words(
        [*examples, Example("food mouth swallow", ((0, 18),))]
    )
    np.testing.assert_allclose(
        UnitVectors(recipe)([entry])[0], (first + second) / 2 + words, atol=1e-5
    )
    np.testing.assert_allclose(
        UnitVectors(replace(recipe, definitions=False))([entry])[0], (first + second) / 2, atol=1e-5
    )


def test_layers_that_are_apart_have_the_usual_vector_as_their_mean(narrow_recipe):
    spec = replace(load_recipe(str(narrow_recipe)).encoder, int8="none")
    example = [Example("He ate it.", ((3, 6),))]
    apart = Encoder(replace(spec, apart=True)).words(example).reshape(len(spec.layers), -1)
    np.testing.assert_allclose(apart.mean(0), Encoder(spec).words(example)[0], atol=5e-3)


@pytest.fixture(scope="module")
def model(run_command, narrow_recipe, some_frames, tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper") / "model"
    run_command("train", "--recipe", narrow_recipe, "--framenet", some_frames, "-o", folder)
    return folder


def test_it_places_new_words_and_knows_old_ones(model, some_frames):
    reader = fnexpand.ExpandedFramenetReader(some_frames, model=model)
    units = reader.lus()[::6]
    # Under another name, a definition should still lead to its frame.
    renamed = [{"lu": "blorp.v", "definition": unit.definition.partition(":")[2]} for unit in units]
    answers = reader.assign_many(renamed, anomaly_recall=0)
    assert np.mean([a.frame == u.frame.name for a, u in zip(answers, units, strict=True)]) > 0.5
    assert {answer.status for answer in answers} == {"assigned"}
    assert reader.assign(units[0].name).status == "known"


def test_the_anomaly_score_is_the_reconstruction_error(model, some_frames):
    entries = [Entry("quasar.n", "a bright and distant galactic nucleus"), Entry("blorp.v")]
    for answer in load_scorer(model, Lexicon(some_frames)).assign(entries):
        error = answer.reconstruction_error
        assert answer.anomaly_score == pytest.approx(error / (1 + error), abs=1e-3)


def test_it_goes_from_a_saved_pipeline_to_an_export(model, some_frames, tmp_path, open_export):
    nlp = spacy.load("en_core_web_sm")
    settings = {"model": str(model), "framenet": str(some_frames), "anomaly_recall": 0.0}
    nlp.add_pipe("fnexpand", config=settings | {"pos": ["v"]})
    nlp.to_disk(tmp_path / "pipeline")
    docs = spacy.load(tmp_path / "pipeline").pipe(["He snarfed the cake.", "We snarfed a pie."])
    fnexpand.export(fnexpand.propose(docs), tmp_path / "out", framenet=some_frames)
    assert [unit.name for unit in open_export(tmp_path / "out").lus()] == ["snarf.v"]
