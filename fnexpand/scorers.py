"""The way from a model's folder to its scorer, for the reader, the component and the commands."""

from functools import lru_cache
from pathlib import Path
from pkgutil import resolve_name

from fnexpand.encoders.runtime import check_device, open_runtime
from fnexpand.errors import ModelError
from fnexpand.files import StrPath
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.locate import cache_folder
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.records import DEFAULT_MODEL
from fnexpand.scoring.folder import Stored, identity, model_folder, read_folder
from fnexpand.scoring.protocol import Model, Scorer
from fnexpand.scoring.threads import one_torch_thread

#: Each kind of `Model`, by the `base` in its stored recipe. The ranker's recipe has none.
MODELS = {
    "ranker": "fnexpand.scoring.ranker.model:RankerModel",
    "senses": "fnexpand.scoring.senses.table_model:TableModel",
    "paper": "fnexpand.scoring.sdec.model:PaperModel",
}


def read_model(model: StrPath) -> Model:
    """A shipped model by its name, or the one in a folder."""

    def build(stored: Stored) -> Model:
        ours = "senses" if "senses.vectors" in stored.arrays else "ranker"
        if (kind := stored.recipe.get("base", ours)) not in MODELS:
            raise ModelError(f"{model} is a scorer of an unknown kind, {kind}. Upgrade fnexpand.")
        kind_of_model: type[Model] = resolve_name(MODELS[kind])
        return kind_of_model.of(stored)

    return read_folder(model_folder(model), build)


def load_scorer(
    model: StrPath = DEFAULT_MODEL, lexicon: Lexicon | None = None, *, device: str = "cpu"
) -> Scorer:
    """One scorer for each choice of files, for as long as they stay unchanged."""
    check_device(device)
    folder = model_folder(model).resolve()
    return _load(folder, identity(folder), lexicon or Lexicon(), device)


@lru_cache(4)
def _load(folder: Path, files: int, lexicon: Lexicon, device: str) -> Scorer:
    with one_torch_thread():
        model = read_model(folder)
    model = model.sync_with_lexicon(lexicon, device=device)
    with one_torch_thread():
        scorer = model.scorer(lexicon.wordnet, device=device)
    scorer.identity = files
    return scorer


def prepare(model: StrPath, wordnet: WordNet) -> Path:
    """Fetch a scorer's encoders, and fill the caches that make it quick. Return their folder."""
    trained = read_model(model)
    for spec in trained.fetch_encoders():
        open_runtime(spec, "cpu")  # The first opening makes the int8 copy.
    trained.fill_cache(wordnet)
    return cache_folder()
