"""Reading a recipe, and training it."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from fnexpand.errors import InputError
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.scoring.protocol import Model
from fnexpand.scoring.ranker.recipe import RECIPES, RankerRecipe
from fnexpand.scoring.sdec.recipe import PAPER, PaperRecipe, find_encoder
from fnexpand.scoring.training_set import TrainingSet
from fnexpand.training import sdec, stages
from fnexpand.training.elements.recipe import ELEMENTS_RECIPE, ElementsRecipe

Recipe = RankerRecipe | PaperRecipe

_NAMED: dict[str, Recipe | ElementsRecipe] = {
    **RECIPES,
    PAPER: PaperRecipe(),
    ELEMENTS_RECIPE: ElementsRecipe(),
}
_TRAINERS: dict[type, Callable[..., Model]] = {RankerRecipe: stages.train, PaperRecipe: sdec.train}


def load_recipe(name: str, encoder: str | None = None) -> Recipe:
    """A scorer's recipe."""
    if isinstance(recipe := load_any_recipe(name, encoder), ElementsRecipe):
        raise InputError(f"{name} trains a labeller, not a scorer. Use `evaluate elements`.")
    return recipe


def load_any_recipe(name: str, encoder: str | None = None) -> Recipe | ElementsRecipe:
    """A recipe by its name, or from a JSON file. The paper's may be given another `encoder`."""
    recipe = _NAMED.get(name) or _read(Path(name))
    if encoder is None:
        return recipe
    if not isinstance(recipe, PaperRecipe):
        raise InputError(
            "--encoder goes with --recipe paper. Other scorers have two encoders: "
            "set `context_encoder` or `text_encoder` in a JSON file."
        )
    return replace(recipe, encoder=find_encoder(encoder))


def _read(file: Path) -> Recipe | ElementsRecipe:
    if not file.is_file():
        raise InputError(f"There is no recipe {file}. Give {', '.join(_NAMED)} or a JSON file.")
    try:
        settings = json.loads(file.read_bytes())
        if not isinstance(settings, dict):
            raise ValueError('it should look like {"base": "fast", "folds": 5}')
        if (base := str(settings.get("base", "fast"))) not in _NAMED:
            raise ValueError(f"`base` must be one of {', '.join(_NAMED)}")
        return _NAMED[base].from_json(settings)
    except ValueError as error:
        raise InputError(f"{file} is not a recipe: {str(error).rstrip('.')}.") from None


def train(lexicon: TrainingSet, recipe: Recipe, wordnet: WordNet, **options: Any) -> Model:
    """`options` are `release` and `device`."""
    return _TRAINERS[type(recipe)](lexicon, recipe, wordnet, **options)
