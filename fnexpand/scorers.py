"""The way to every scorer: reading a recipe, training it, and loading the result."""

import json
import shutil
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from fnexpand.encoders.pretrained import EncoderSpec
from fnexpand.encoders.runtime import check_device, open_runtime
from fnexpand.errors import InputError
from fnexpand.files import StrPath
from fnexpand.lexicon.locate import cache_folder, framenet_root
from fnexpand.lexicon.release import Release
from fnexpand.lexicon.wordnet import load_wordnet
from fnexpand.records import DEFAULT_MODEL
from fnexpand.scoring.folder import SETTINGS, Stored, model_folder, read_folder
from fnexpand.scoring.ranker.model import RankerModel
from fnexpand.scoring.ranker.recipe import RECIPES, RankerRecipe
from fnexpand.scoring.ranker.scorer import RankerScorer, sync_with_lexicon
from fnexpand.scoring.ranker.views import EntryEncoder, likely_texts
from fnexpand.scoring.sdec.model import PaperModel
from fnexpand.scoring.sdec.recipe import PAPER, PaperRecipe, find_encoder
from fnexpand.scoring.sdec.scorer import PaperScorer
from fnexpand.scoring.sdec.vectors import UnitVectors
from fnexpand.scoring.training_set import TrainingSet
from fnexpand.training import ranker as training
from fnexpand.training import sdec as paper_training

AnyRecipe = RankerRecipe | PaperRecipe
AnyModel = RankerModel | PaperModel
AnyScorer = RankerScorer | PaperScorer


def load_recipe(name: str, encoder: str | None = None) -> AnyRecipe:
    """A recipe by its name, or from a JSON file. The paper's may be given another `encoder`."""
    recipe = _read_recipe(name)
    if encoder is None:
        return recipe
    if not isinstance(recipe, PaperRecipe):
        raise InputError(
            "--encoder goes with --recipe paper. Other recipes have two encoders: "
            "set `context_encoder` or `text_encoder` in a JSON file."
        )
    return replace(recipe, encoder=find_encoder(encoder))


def _read_recipe(name: str) -> AnyRecipe:
    named: dict[str, AnyRecipe] = {**RECIPES, PAPER: PaperRecipe()}
    if name in named:
        return named[name]
    if not Path(name).is_file():
        raise InputError(f"There is no recipe {name}. Give {', '.join(named)} or a JSON file.")
    try:
        settings = json.loads(Path(name).read_bytes())
        return (PaperRecipe if settings.get("base") == PAPER else RankerRecipe).from_json(settings)
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{name} is not a recipe: {str(error).rstrip('.')}.") from None


def train(
    lexicon: TrainingSet,
    recipe: AnyRecipe,
    *,
    release: str = "",
    device: str = "cpu",
    known_words: bool = True,
) -> AnyModel:
    if isinstance(recipe, PaperRecipe):
        return paper_training.train(lexicon, recipe, release=release, device=device)
    return training.train(lexicon, recipe, release=release, device=device, known_words=known_words)


def read_model(folder: Path) -> AnyModel:
    def build(stored: Stored) -> AnyModel:
        return (
            PaperModel.of(stored) if stored.recipe.get("base") == PAPER else RankerModel.of(stored)
        )

    return read_folder(folder, build)


def shipped_model(name: str) -> RankerModel:
    model = read_folder(model_folder(name), RankerModel.of)
    fetch_encoders(model)
    return model


def fetch_encoders(model: AnyModel) -> list[EncoderSpec]:
    """The Hugging Face encoders that a model reads with, downloaded if need be."""
    if isinstance(model, RankerModel):
        return model.recipe.fetch_encoders()
    if not isinstance(spec := model.recipe.encoder, EncoderSpec):
        return []
    spec.fetch()
    return [spec]


def scorer_of(model: AnyModel, device: str, *, cache: bool) -> AnyScorer:
    """To `cache` what it encodes is for FrameNet's sentences, and never for a user's."""
    if isinstance(model, PaperModel):
        return PaperScorer(model, UnitVectors(model.recipe, device=device, cache=cache))
    return RankerScorer(model, EntryEncoder(model.recipe, device=device, cache=cache))


def load_scorer(
    model: StrPath = DEFAULT_MODEL,
    *,
    framenet: StrPath | None = None,
    expansion: StrPath | None = None,
    device: str = "cpu",
) -> AnyScorer:
    """One scorer for each choice of files, for as long as they stay unchanged."""
    check_device(device)
    folder = model_folder(model).resolve()
    roots = [framenet_root(framenet).resolve()]
    roots += [framenet_root(expansion).resolve()] if expansion is not None else []
    stamps = [
        file.stat().st_mtime_ns for file in (folder / SETTINGS, *(r / "luIndex.xml" for r in roots))
    ]
    return _load(folder, tuple(roots), device, tuple(stamps))


@lru_cache(4)
def _load(folder: Path, roots: tuple[Path, ...], device: str, stamps: tuple[int, ...]) -> AnyScorer:
    model = read_model(folder)
    if isinstance(model, PaperModel):
        vectors = UnitVectors(model.recipe, device=device)
        return PaperScorer(model.sync_with_lexicon(vectors, *map(Release, roots)), vectors, folder)
    model.recipe.context_encoder.folder()
    model.recipe.text_encoder.folder()
    encoder = EntryEncoder(model.recipe, device=device)
    return RankerScorer(sync_with_lexicon(model, encoder, *map(Release, roots)), encoder, folder)


def prepare(model: StrPath = DEFAULT_MODEL, *, copy: Path | None = None) -> Path:
    """Fetch a scorer's encoders, and fill the caches that make it quick. Return their folder.

    The new folder `copy` becomes a cache of just that, without the vectors that training left.
    """
    trained = read_model(model_folder(model))
    specs = fetch_encoders(trained)
    for spec in specs:
        open_runtime(spec, "cpu")  # The first opening makes the int8 copy.
    load_wordnet()
    if copy:
        copy.mkdir()
        for pattern in ("wordnet-*", *(f"{spec.key}.onnx" for spec in specs)):
            for file in cache_folder().glob(pattern):
                shutil.copy(file, copy)
    if isinstance(trained, RankerModel) and trained.recipe.glosses_ahead:
        texts = likely_texts(trained.memory.rows_by_name)
        encoder = EntryEncoder(trained.recipe, cache=True).text
        encoder.texts(texts)
        if copy:
            encoder.copy_texts(texts, copy)
    return cache_folder()
