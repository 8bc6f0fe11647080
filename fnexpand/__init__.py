"""Find the words that FrameNet lacks, place them in frames, and export FrameNet XML.

Each public name is imported on first use, so that importing the package loads no torch,
transformers, spaCy or NLTK.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fnexpand.errors import FnexpandError, InputError, MissingDataError, ModelError
    from fnexpand.proposals.propose import propose
    from fnexpand.proposals.records import DraftFrame, Proposal
    from fnexpand.reader import ExpandedFramenetReader, framenet
    from fnexpand.records import Assignment, Entry, Example
    from fnexpand.research.frame_space.study import Analysis, analyze
    from fnexpand.scoring.sdec.estimator import SDECAD
    from fnexpand.writer import export

__all__ = [
    "SDECAD",
    "Analysis",
    "Assignment",
    "DraftFrame",
    "Entry",
    "Example",
    "ExpandedFramenetReader",
    "FnexpandError",
    "InputError",
    "MissingDataError",
    "ModelError",
    "Proposal",
    "analyze",
    "export",
    "framenet",
    "propose",
]

_HOMES = {
    "research.frame_space.study": ("Analysis", "analyze"),
    "errors": ("FnexpandError", "InputError", "MissingDataError", "ModelError"),
    "scoring.sdec.estimator": ("SDECAD",),
    "proposals.propose": ("propose",),
    "proposals.records": ("DraftFrame", "Proposal"),
    "reader": ("ExpandedFramenetReader", "framenet"),
    "records": ("Assignment", "Entry", "Example"),
    "writer": ("export",),
}


def __getattr__(name: str) -> object:
    if name == "corpus":
        return import_module(f"{__name__}.corpus")
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
