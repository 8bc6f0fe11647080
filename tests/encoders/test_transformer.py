import os
import shutil
import subprocess
import sys
from collections import OrderedDict
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

from fnexpand import Example, InputError
from fnexpand.arrays import l2_normalise
from fnexpand.encoders.int8 import read_pieces, write_int8
from fnexpand.encoders.pretrained import EncoderSpec
from fnexpand.encoders.runtime import check_device, open_runtime
from fnexpand.encoders.transformer import Encoder
from fnexpand.lexicon.locate import cache_folder
from fnexpand.scoring.ranker.recipe import RECIPES
from fnexpand.training.recipes import load_recipe

SPEC = RECIPES["fast"].context_encoder
SENTENCE = "The old miner ambled down to the river bank."
EXAMPLES = [Example(SENTENCE, ((14, 20),)), Example("We gave it up.", ((3, 7), (11, 13)))]


@pytest.mark.parametrize(
    "device",
    [
        "cpu",
        pytest.param(
            "cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
        ),
    ],
)
def test_int8_agrees_with_the_batched_path_in_torch(device):
    exact = Encoder(replace(SPEC, int8="none"), device=device).targets(EXAMPLES)
    assert (l2_normalise(exact) * l2_normalise(Encoder(SPEC).targets(EXAMPLES))).sum(1).min() > 0.97


def test_an_unquantised_vector_does_not_depend_on_its_batch():
    runtime = open_runtime(replace(SPEC, int8="none"), "cpu")
    sequences = [[101, *range(2000, 2000 + length), 102] for length in (3, 9, 40, 90)]
    for sequence, together in zip(sequences, runtime(sequences), strict=True):
        np.testing.assert_array_equal(runtime([sequence])[0], together)


def test_an_encoder_that_is_trained_again_gets_no_stale_vectors(tmp_path, monkeypatch):
    monkeypatch.setenv("FNEXPAND_CACHE", str(tmp_path))
    folder = shutil.copytree(SPEC.folder(), tmp_path / "encoder")
    spec = EncoderSpec(str(folder), (1,))
    before = Encoder(spec, cache=True).texts(["amble"])
    weights = load_file(folder / "model.safetensors")
    weights["embeddings.word_embeddings.weight"] *= -1
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    assert not np.allclose(Encoder(spec, cache=True).texts(["amble"]), before, atol=0.01)


def test_a_sentence_is_encoded_once_for_all_of_its_targets():
    encoder, calls = Encoder(SPEC), []
    runtime = encoder.runtime
    encoder.runtime = lambda sequences: calls.extend(sequences) or runtime(sequences)
    vectors = encoder.targets([EXAMPLES[0], Example(SENTENCE, ((39, 43),))])
    assert len(calls) == 1
    np.testing.assert_array_equal(vectors[0], encoder.targets(EXAMPLES[:1])[0])


def test_a_target_deep_in_a_long_sentence_is_found():
    def vector(before, word):
        start = len(before)
        return Encoder(SPEC).targets(
            [Example(f"{before}{word} away", ((start, start + len(word)),))]
        )

    far, near, other = (
        vector("and so " * 300, "ambled"),
        vector("and so ", "ambled"),
        vector("and so ", "oxygen"),
    )
    target = slice(far.shape[1] // 2)
    far, near, other = (l2_normalise(v[0, target]) for v in (far, near, other))
    assert far @ near > far @ other + 0.2


def test_a_filled_cache_answers_for_its_texts_and_no_others(tmp_path, monkeypatch):
    spec = RECIPES["fast"].text_encoder
    wanted = Encoder(spec).texts(["amble"])
    runtime = open_runtime(spec, "cpu")
    monkeypatch.setenv("FNEXPAND_CACHE", str(tmp_path))
    filler = Encoder(spec, cache=True)
    filler.runtime = runtime
    filler.texts(["amble"])
    copy = Encoder(spec)
    copy.runtime = lambda _: pytest.fail("encoded")
    np.testing.assert_array_equal(copy.texts(["amble"]), wanted)
    with pytest.raises(pytest.fail.Exception, match="encoded"):
        copy.texts(["snarf"])


def test_a_text_that_comes_again_is_not_encoded_again():
    encoder = Encoder(RECIPES["fast"].text_encoder)
    first = encoder.texts(["snarfle", "glorp"])
    encoder.runtime = lambda _: pytest.fail("encoded")
    np.testing.assert_array_equal(encoder.texts(["glorp", "snarfle"]), first[::-1])


def test_onnx_runtime_gathers_no_telemetry(tmp_path):
    open_runtime(SPEC, "cpu")
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("ORT_", "XDG_"))}
    script = "from fnexpand.encoders import runtime; from fnexpand.scoring.ranker import recipe; "
    script += "runtime.open_runtime(recipe.RECIPES['fast'].context_encoder, 'cpu')([[101, 102]])"
    places = {"HOME": str(tmp_path), "FNEXPAND_CACHE": str(cache_folder())}
    subprocess.run([sys.executable, "-c", script], env=inherited | places, check=True)
    # Its events would wait in a database under the home folder.
    assert not list(tmp_path.rglob("*onnxruntime*"))


@pytest.mark.parametrize("by_piece", [True, False])
def test_an_outlier_ruins_its_neighbours_unless_each_has_its_own_scale(tmp_path, by_piece):
    from onnxruntime import InferenceSession

    def part(**parts):
        return torch.nn.Sequential(OrderedDict(parts))

    torch.manual_seed(0)
    last = part(output=part(dense=torch.nn.Linear(64, 64)))
    network = torch.nn.Sequential(torch.nn.Embedding(110, 64), last).requires_grad_(False)
    network[0].weight[0] *= 1000
    ids, file = np.arange(5)[None], tmp_path / "small.onnx"
    wanted = network(torch.from_numpy(ids)).numpy()
    write_int8(network, file, last_by_piece=by_piece)
    states = InferenceSession(file).run(None, {"ids": ids, "rows": read_pieces(file)[ids[0]][None]})
    assert np.allclose(states[0][0, 1:], wanted[0, 1:], atol=0.05) == by_piece


def test_an_unknown_device_is_refused():
    with pytest.raises(InputError, match="cpu, cuda"):
        check_device("gpu")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"epochs": 3}', "`epochs` is not one of"),
        ('{"folds": 11}', "`folds` cannot be 11.*10"),
        ('{"width": "wide"}', "`width` cannot be .wide.*integer, such as 160"),
        ('{"text_encoder": {"name": "x", "layers": []}}', "`text_encoder.layers`"),
        ("folds: 3", "not a recipe"),
    ],
)
def test_a_wrong_recipe_is_explained(tmp_path, content, message):
    (tmp_path / "recipe.json").write_text(content)
    with pytest.raises(InputError, match=message):
        load_recipe(tmp_path / "recipe.json")


def test_a_recipe_file_changes_its_base(tmp_path):
    (tmp_path / "recipe.json").write_text('{"base": "accurate", "folds": 4}', encoding="utf-8-sig")
    assert load_recipe(str(tmp_path / "recipe.json")) == replace(RECIPES["accurate"], folds=4)


@pytest.mark.skipif(torch.__version__ < "2.9", reason="the new exporter was not yet the default")
def test_without_the_deprecated_exporter_the_vectors_are_the_same(tmp_path, monkeypatch):
    spec, export = replace(SPEC, layers=(1,), early=(), int8="most"), torch.onnx.export
    sequences = [[101, *range(2000, 2000 + length), 102] for length in (0, 6, 96)]

    def only_the_new(*arguments, dynamo, **options):
        if not dynamo:
            raise NotImplementedError
        return export(*arguments, dynamo=dynamo, **options)

    monkeypatch.setenv("FNEXPAND_CACHE", str(tmp_path / "old"))
    before = open_runtime(spec, "cpu")(sequences)
    monkeypatch.setenv("FNEXPAND_CACHE", str(tmp_path / "new"))
    monkeypatch.setattr(torch.onnx, "export", only_the_new)
    for one, other in zip(open_runtime(spec, "cpu")(sequences), before, strict=True):
        np.testing.assert_array_equal(one, other)
