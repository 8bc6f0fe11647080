"""Making a model follow the user's lexicon, without retraining."""

from collections.abc import Iterable

from fnexpand.errors import InputError
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.names import plain_name
from fnexpand.lexicon.release import Release
from fnexpand.scoring.training_set import TrainingSet, read_training_set

_EXEMPLARS = 5


def differences(
    names: Iterable[str], frames: Iterable[str], lexicon: Lexicon
) -> tuple[list[tuple[Release, TrainingSet]], set[tuple[str, str]]]:
    """What a model of these units lacks of each source, and every name and frame that is wanted."""
    present, wanted, lacking = set(zip(names, frames, strict=True)), set(), []
    for source, units in lexicon.units_by_source.items():
        keys = [(plain_name(unit.name), unit.frame) for unit in units]
        if missing := [u for u, key in zip(units, keys, strict=True) if key not in present]:
            lacking.append((source, read_training_set(source, exemplars=_EXEMPLARS, units=missing)))
        present.update(keys)
        wanted.update(keys)
    if not wanted:
        raise InputError(
            f"{lexicon.release.root} has no lexical units that anyone has reviewed. "
            "Give a FrameNet release, and an export as an expansion of it."
        )
    return lacking, wanted
