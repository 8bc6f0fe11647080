"""A saved component: its settings, with copies of the user's scorer, expansions and glossary."""

import hashlib
import io
import json
import shutil
import zipfile
from collections.abc import Collection
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from fnexpand.component.settings import Settings
from fnexpand.errors import InputError, ModelError
from fnexpand.files import atomic_folder, atomic_write
from fnexpand.lexicon.locate import cache_folder

FORMAT_VERSION = 2

_MANIFEST = "component.json"
# A whole FrameNet release is too large to carry, so `framenet` stays a path.
_CARRIED = ("model", "expansion", "terms")


def save(folder: Path, given: Settings, located: Settings, exclude: Collection[str]) -> None:
    """`given` is what the user wrote, and `located` has the paths at which its files now lie."""
    folder.mkdir(parents=True, exist_ok=True)
    copies = {}
    for name, path in located.paths().items():
        if _setting(name) in _CARRIED and _setting(name) not in exclude:
            source = Path(path)
            if not source.exists():
                raise InputError(f"The setting {name} names {path}, which does not exist.")
            copies[name] = name if source.is_dir() else name + source.suffix
            _copy(source, folder / copies[name])
    manifest = {
        "format_version": FORMAT_VERSION,
        "settings": None if "cfg" in exclude else given.as_config(),
        "copies": copies,
    }
    with atomic_write(folder / _MANIFEST) as file:
        json.dump(manifest, file, indent=2)


def load(
    folder: Path, given: Settings, located: Settings, exclude: Collection[str]
) -> tuple[Settings, Settings]:
    """The new `given` and `located`. A path that is still the saved one means its copy."""
    saved, copies = _read_manifest(folder / _MANIFEST)
    # A whole pipeline's config has made this component, with any overrides of `spacy.load`.
    if saved is not None and "cfg" not in exclude and not (folder.parent / "config.cfg").is_file():
        defaults = asdict(Settings())
        chosen = {name: value for name, value in asdict(given).items() if value != defaults[name]}
        given = replace(saved, **chosen)
        located = given.anchored()
    places = {
        name: str(folder.absolute() / copy)
        for name, copy in copies.items()
        if _setting(name) not in exclude
        and (saved is None or given.paths().get(name) == saved.paths().get(name))
    }
    return given, located.with_paths(places)


def _setting(name: str) -> str:
    """The setting that a key of `Settings.paths` belongs to."""
    return name.partition("-")[0]


def pack(given: Settings, located: Settings, exclude: Collection[str]) -> bytes:
    """What `save` writes, as a zip archive without dates, so that equal components pack alike."""
    packed = io.BytesIO()
    with TemporaryDirectory() as scratch, zipfile.ZipFile(packed, "w") as archive:
        save(Path(scratch), given, located, exclude)
        for path in sorted(Path(scratch).rglob("*")):
            if path.is_file():
                entry = zipfile.ZipInfo(path.relative_to(scratch).as_posix())
                archive.writestr(entry, path.read_bytes())
    return packed.getvalue()


def unpack(packed: bytes) -> Path:
    """A folder for `load`. It lies in the cache, since the scorer reads its files later."""
    folder = cache_folder() / "components" / hashlib.sha256(packed).hexdigest()[:16]
    folder.parent.mkdir(exist_ok=True)
    try:
        with FileLock(f"{folder}.lock"), zipfile.ZipFile(io.BytesIO(packed)) as archive:
            sizes = {folder / entry.filename: entry.file_size for entry in archive.infolist()}
            if not all(path.is_file() and path.stat().st_size == n for path, n in sizes.items()):
                with atomic_folder(folder) as new:
                    archive.extractall(new)
    except zipfile.BadZipFile:
        raise ModelError("These bytes are no fnexpand component. Save it again.") from None
    return folder


def _read_manifest(path: Path) -> tuple[Settings | None, dict[str, str]]:
    try:
        manifest = json.loads(path.read_text(encoding="utf-8"))
        if manifest["format_version"] > FORMAT_VERSION:
            raise ModelError(
                f"{path} has format {manifest['format_version']}, and this fnexpand reads "
                f"{FORMAT_VERSION}. Upgrade fnexpand."
            )
        copies = {n: copy for n, copy in manifest["copies"].items() if _setting(n) in _CARRIED}
        return Settings.from_config(manifest["settings"]) if manifest["settings"] else None, copies
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise ModelError(f"{path} is missing or damaged. Save the pipeline again.") from None


def _copy(source: Path, target: Path) -> None:
    if target.exists() and source.samefile(target):
        return  # A loaded pipeline is being saved where it came from.
    if not source.is_dir():
        shutil.copyfile(source, target)
        return
    if target.resolve().is_relative_to(source.resolve()):
        raise InputError(f"The pipeline holds a copy of {source}. Save it outside that folder.")
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(source, target)
