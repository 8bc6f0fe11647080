"""Where a new labeller goes: into a scorer's folder, so that --model names both."""

import shutil
from pathlib import Path

from fnexpand.elements.model import LabellerModel, write_labeller
from fnexpand.errors import InputError
from fnexpand.files import atomic_folder
from fnexpand.records import DEFAULT_MODEL
from fnexpand.scoring import folder as scorers


def check_destination(folder: Path, *, force: bool) -> None:
    if not (folder / scorers.SETTINGS).is_file():
        scorers.check_destination(folder, force=force)
    elif (folder / scorers.ELEMENTS).exists() and not force:
        raise InputError(f"{folder} already holds a labeller. Add --force to replace it.")


def add_labeller(model: LabellerModel, folder: Path) -> None:
    """A folder without a scorer gets a copy of the default one."""
    if (folder / scorers.SETTINGS).is_file():
        write_labeller(model, folder / scorers.ELEMENTS)
        return
    with atomic_folder(folder) as new:
        for name in (scorers.SETTINGS, scorers.LEXICON, scorers.WEIGHTS, scorers.SENSES):
            shutil.copyfile(scorers.model_folder(DEFAULT_MODEL) / name, new / name)
        write_labeller(model, new / scorers.ELEMENTS)
