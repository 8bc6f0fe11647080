"""Where FrameNet, WordNet and our own caches lie."""

import os
from pathlib import Path

import platformdirs

from fnexpand.errors import InputError, MissingDataError


def cache_folder() -> Path:
    """The folder for what can be computed again. `FNEXPAND_CACHE` moves it."""
    folder = Path(os.environ.get("FNEXPAND_CACHE") or platformdirs.user_cache_dir("fnexpand"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def framenet_root(path: str | os.PathLike[str] | None = None) -> Path:
    """The folder of a release or an export: the given one, or else NLTK's FrameNet 1.7."""
    if path is not None:
        root = Path(path).expanduser()
        if not (root / "luIndex.xml").is_file():
            raise InputError(f"{root} has no luIndex.xml. Give a FrameNet release or an export.")
        return root
    import nltk

    try:
        return Path(nltk.data.find("corpora/framenet_v17").path)
    except LookupError:
        raise MissingDataError.about("FrameNet 1.7") from None
