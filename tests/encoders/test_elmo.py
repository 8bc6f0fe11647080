"""ELMo against AllenNLP's tiny fixture, whose vectors come from the makers' TensorFlow code."""

import json
import shutil

import h5py
import numpy as np
import pytest

from fnexpand.encoders.elmo import Elmo
from fnexpand.encoders.elmo_files import ElmoSpec
from fnexpand.errors import FnexpandError
from fnexpand.records import Example


@pytest.fixture
def fixture(shared):
    return shared / "data" / "elmo_fixture"


@pytest.fixture
def folder(fixture, tmp_path):
    (tmp_path / "elmo").mkdir()
    for name in ("options.json", "lm_weights.hdf5"):
        shutil.copyfile(fixture / name, tmp_path / "elmo" / name)
    return tmp_path / "elmo"


def test_the_top_layer_is_that_of_the_makers(fixture):
    # They carry the LSTMs' state from one sentence to the next, so only each first one compares.
    sentences = [some[0].split() for some in json.loads((fixture / "sentences.json").read_text())]
    for number, layers in enumerate(Elmo(ElmoSpec.at(fixture)).layers(sentences)):
        with h5py.File(fixture / f"lm_embeddings_{number}.hdf5") as stored:
            np.testing.assert_allclose(layers[-1], np.hstack(stored["0"][()]), atol=1e-5)


def test_a_split_target_is_the_mean_of_its_tokens_in_all_layers(folder):
    elmo = Elmo(ElmoSpec.at(folder / "lm_weights.hdf5"))
    (layers,) = elmo.layers([["We", "spun", "it", "up", "."]])
    (vector,) = elmo.words([Example("We spun it up.", ((3, 7), (11, 13)))])
    np.testing.assert_allclose(vector, (layers[:, 1] + layers[:, 3]).ravel() / 2, atol=2e-3)


def set_lstm(folder, **settings):
    options = json.loads((folder / "options.json").read_text())
    options["lstm"] |= settings
    (folder / "options.json").write_text(json.dumps(options))


def test_a_clip_of_null_is_no_clip(folder):
    set_lstm(folder, cell_clip=1e9, proj_clip=1e9)
    wide = Elmo(ElmoSpec.at(folder)).layers([["We", "left"]])
    set_lstm(folder, cell_clip=None, proj_clip=None)
    np.testing.assert_array_equal(Elmo(ElmoSpec.at(folder)).layers([["We", "left"]]), wide)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda f: (f / "lm_weights.hdf5").unlink(), "one file of weights .* has 0"),
        (lambda f: (f / "options.json").unlink(), "one file of options .* has 0"),
        (lambda f: (f / "lm_weights.hdf5").write_text("<html>"), "not a whole HDF5 file"),
        (lambda f: (f / "options.json").write_text("{}"), "not ELMo's options.json"),
        (lambda f: set_lstm(f, dim=128), r"does not match .* has the shape \(32, 256\)"),
        (lambda f: set_lstm(f, n_layers=1), "does not match .* further layer"),
    ],
)
def test_missing_or_mismatched_files_are_named(folder, damage, message):
    damage(folder)
    with pytest.raises(FnexpandError, match=message):
        Elmo(ElmoSpec.at(folder))


def test_a_scorer_trains_on_elmo_and_notices_other_weights(
    folder, some_frames, narrow_recipe, run_command, tmp_path
):
    release, model = ("--framenet", some_frames), tmp_path / "model"
    run_command("train", "--recipe", narrow_recipe, "--encoder", folder, "-o", model, *release)
    ask = ("assign", "snarf.v", "-e", "He snarfed it.", "--format", "jsonl", *release)
    assert len(json.loads(run_command(*ask, "--model", model).stdout)["candidates"]) == 5
    with h5py.File(folder / "lm_weights.hdf5", "r+") as weights:
        weights["char_embed"][0, 0] += 1
    refused = run_command(*ask, "--model", shutil.copytree(model, tmp_path / "copy"), status=1)
    assert "not the file that this scorer was trained with" in refused.stderr
