"""Cut-off files in a cache of the test's own, and in Hugging Face's."""

import os
import shutil
from dataclasses import replace

import huggingface_hub
import nltk
import numpy as np
import pytest

from fnexpand import ExpandedFramenetReader, InputError, export
from fnexpand.encoders.cache import VectorCache
from fnexpand.encoders.pretrained import EncoderSpec, load_tokenizer
from fnexpand.encoders.runtime import open_runtime
from fnexpand.errors import MissingDataError, ModelError
from fnexpand.lexicon import wordnet
from fnexpand.lexicon.locate import cache_folder, nltk_corpus
from fnexpand.scoring.ranker.recipe import RECIPES

SPEC = RECIPES["fast"].context_encoder


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """The usual cache, which is only read, and an empty one that is in force."""
    wordnet.load_wordnet()
    usual = cache_folder()
    monkeypatch.setenv("FNEXPAND_CACHE", str(tmp_path / "cache"))
    return usual, cache_folder()


def cut(path, share=0.5):
    os.truncate(path, int(path.stat().st_size * share))


def test_wordnets_tables_are_written_again(cache, monkeypatch):
    usual, own = cache

    def write(*file):
        shutil.copy(usual / wordnet.TABLES, own)

    write()
    cut(own / wordnet.TABLES)
    monkeypatch.setattr(wordnet, "_write_tables", write)
    tables = wordnet.load_wordnet.__wrapped__()
    assert "amble.v" in tables
    assert tables.links["hypernym"].nnz > 90_000


@pytest.mark.parametrize("share", [0, 0.001, 0.5, 0.999])
def test_a_cut_table_of_vectors_gives_the_same_vectors(tmp_path, share):
    def encode(texts):
        return np.array([[int(text) + 1] * 200 for text in texts], np.float32)

    texts = list(map(str, range(100)))
    stored = VectorCache(tmp_path / "vectors.sqlite", cache=True)
    stored.vectors(texts, encode, "")
    cut(stored.file, share)
    np.testing.assert_array_equal(stored.vectors(texts, encode, ""), encode(texts))
    np.testing.assert_array_equal(stored.vectors(texts, pytest.fail, ""), encode(texts))


@pytest.mark.parametrize("ending", ["onnx", "weights", "npy"])
def test_a_cut_int8_copy_is_exported_again(cache, ending):
    spec = replace(SPEC, layers=(1,), early=())
    sequences = [[101, 2000, 102], [101, *range(2000, 2040), 102]]
    before = open_runtime(spec, "cpu")(sequences)
    cut(cache[1] / f"{spec.key}-3.{ending}")
    for one, other in zip(open_runtime(spec, "cpu")(sequences), before, strict=True):
        np.testing.assert_array_equal(one, other)


def test_hard_linked_wordnet_names_the_repair(tmp_path, cache, monkeypatch):
    if not hasattr(nltk, "pathsec") or nltk_corpus("wordnet").is_file():
        pytest.skip("this NLTK reads linked files, or WordNet is a zip")
    copy = shutil.copytree(nltk_corpus("wordnet"), tmp_path / "packages")
    shutil.copytree(copy, tmp_path / "data/corpora/wordnet", copy_function=os.link)
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path / "data")])
    with pytest.raises(MissingDataError, match=r"corpora/wordnet .* links.* `fnexpand download`"):
        wordnet.load_wordnet.__wrapped__()


@pytest.mark.parametrize("file", ["luIndex.xml", "frRelation.xml", "frame/Ingestion.xml"])
def test_a_cut_file_of_an_expansion_is_named(tmp_path, small_release, make_proposal, file):
    export([make_proposal()], tmp_path / "out", framenet=small_release)
    cut(tmp_path / "out" / file)
    with pytest.raises(InputError, match=f"out/{file} is missing or damaged"):
        ExpandedFramenetReader(small_release).with_expansion(tmp_path / "out").lus("snarf")[0].POS  # noqa: B018


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A snapshot as `AutoModel.from_pretrained` leaves it, and a stand-in for the hub's client."""
    whole = SPEC.folder()
    snapshot = tmp_path.joinpath(*whole.parts[-3:])
    snapshot.mkdir(parents=True)

    def one(name, file, revision, force_download=False):
        if force_download or not (snapshot / file).exists():
            (snapshot / file).unlink(missing_ok=True)
            (snapshot / file).symlink_to(whole / file)

    def some(name, revision, allow_patterns):
        for file in (file for pattern in allow_patterns for file in whole.glob(pattern)):
            one(name, file.name, revision)

    for file in ("config.json", "model.safetensors"):
        one(SPEC.name, file, SPEC.revision)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", one)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", some)
    return snapshot


@pytest.mark.parametrize("left", [None, '{"version": "1.'])
def test_download_repairs_a_missing_or_cut_tokenizer(hub, left):
    if left:
        (hub / "tokenizer.json").write_text(left)
    with pytest.raises(ModelError, match="`fnexpand download`"):
        load_tokenizer(SPEC)
    assert SPEC.fetch() == hub
    assert load_tokenizer(SPEC).encode("cake").tokens == ["[CLS]", "cake", "[SEP]"]


def test_the_commit_that_was_fetched_serves_for_main_offline(hub, monkeypatch):
    SPEC.fetch()
    monkeypatch.setattr(huggingface_hub, "snapshot_download", None)
    assert EncoderSpec.whole(SPEC.name).revision == SPEC.revision
