"""Fetching FrameNet, WordNet and spaCy's pipeline.

What the user has comes first, then the makers' downloaders, and then conda-forge, which has the
same data and is reachable from many places where the makers' hosts are not. Each thing is put in
place only once it is complete, so an interrupted download can simply be run again.
"""

import importlib
import importlib.metadata
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import urllib.request
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import nltk
from filelock import FileLock

from fnexpand.errors import FnexpandError, MissingDataError
from fnexpand.files import atomic_folder, copy_contents, is_writable, make_folder
from fnexpand.lexicon.locate import FRAMENET_PACKAGE, cache_folder, nltk_corpus
from fnexpand.lexicon.release import Release

#: Seconds that a maker's host has to answer.
_PATIENCE = 5


class _Unavailable(Exception):
    """One source has failed, and the next may be tried."""


@dataclass(frozen=True)
class Corpus:
    """An NLTK data package. `files` lists what a folder must hold to be all of it."""

    title: str
    name: str
    files: Callable[[Path], Iterable[str]]
    #: Whether we read the package from NLTK's zip too.
    zipped: bool = False
    conda_package = "nltk_data"

    def find(self) -> Path | None:
        found = nltk_corpus(self.name)
        if found is None or found.is_file():
            return found if self.zipped else None
        files = self._files_if_whole(found)
        # NLTK finds hard-linked files, and then refuses to open them.
        return found if files and all(file.stat().st_nlink == 1 for file in files) else None

    def from_this_machine(self, scratch: Path) -> None:
        """A copy that cannot be read where it lies: a zip, or conda's linked and shared files."""
        found = nltk_corpus(self.name)
        if found and found.is_file():
            self._install_zip(found, scratch)
        elif found and self._files_if_whole(found):
            self._install(found)
        else:
            self.from_conda(Path(sys.prefix))

    def from_maker(self, scratch: Path) -> None:
        _require_answer(nltk.downloader.Downloader.DEFAULT_URL)
        downloader = nltk.downloader.Downloader()
        downloader.download(self.name, str(scratch), quiet=True, raise_on_error=True)
        self._install_zip(scratch / "corpora" / f"{self.name}.zip", scratch)

    def from_conda(self, prefix: Path) -> None:
        self._install(prefix / "lib" / "nltk_data" / "corpora" / self.name)

    def _files_if_whole(self, folder: Path) -> list[Path]:
        try:
            files = [folder / name for name in self.files(folder)]
        except FnexpandError:
            return []
        return files if all(map(Path.is_file, files)) else []

    def _install_zip(self, archive: Path, scratch: Path) -> None:
        shutil.unpack_archive(archive, scratch / "unpacked")
        self._install(scratch / "unpacked" / self.name)

    def _install(self, source: Path) -> None:
        if not self._files_if_whole(source):
            raise _Unavailable(f"{source} is missing or incomplete")
        homes = (Path(home).expanduser().resolve() for home in nltk.data.path)
        home = next(filter(is_writable, homes), None)
        if home is None:
            raise MissingDataError("No folder of NLTK's is writable. Set NLTK_DATA to one that is.")
        _copy_whole(source, home / "corpora" / self.name)
        if not self.find():
            raise MissingDataError(
                f"{self.title} is now in {home}, but NLTK does not read it there. If others may "
                f"write to that folder, run `chmod -R go-w {home}`; or set NLTK_DATA to a new one."
            )


@dataclass(frozen=True)
class Pipeline:
    """A spaCy pipeline, installed as a Python package unless its name is that of a folder."""

    name: str
    title = "spaCy pipeline"

    @property
    def conda_package(self) -> str:
        major, minor, *_ = importlib.metadata.version("spacy").split(".")
        return f"spacy-model-{self.name}={major}.{minor}"

    def find(self) -> Path | None:
        if Path(self.name, "config.cfg").is_file():
            return Path(self.name)
        importlib.invalidate_caches()
        try:
            folder = Path(str(importlib.metadata.distribution(self.name).locate_file(self.name)))
        except importlib.metadata.PackageNotFoundError:
            return None
        return folder if folder.is_dir() else None

    def from_this_machine(self, scratch: Path) -> None:
        raise _Unavailable("it is not installed")

    def from_maker(self, scratch: Path) -> None:
        from spacy.about import __compatibility__

        _require_answer(__compatibility__)
        _run([sys.executable, "-m", "spacy", "download", self.name])

    def from_conda(self, prefix: Path) -> None:
        places = ("", "site-packages/", "lib/python*/site-packages/")
        records = [r for place in places for r in prefix.glob(f"{place}{self.name}-*.dist-info")]
        if not records:
            raise _Unavailable(f"there is no {self.name} in {prefix}")
        home = Path(sysconfig.get_path("purelib"))
        if not is_writable(home) and site.ENABLE_USER_SITE:
            home = Path(site.getusersitepackages())
            sys.path.append(str(home))
        # The record of the installation goes last, since it is what says that the package is there.
        for source in (records[0].with_name(self.name), records[0]):
            _copy_whole(source, home / source.name)


def _framenet_files(root: Path) -> Iterator[str]:
    release = Release(root)
    yield from ("frameIndex.xml", "luIndex.xml", "frRelation.xml", "fulltextIndex.xml")
    yield from ("semTypes.xml", "schema/frame.xsd")
    yield from (f"frame/{name}.xml" for name in release.frame_names)
    yield from (f"lu/lu{unit.id}.xml" for unit in release.units)


def _wordnet_files(root: Path) -> Iterator[str]:
    yield from ("cntlist.rev", "lexnames")
    for part in ("noun", "verb", "adj", "adv"):
        yield from (f"data.{part}", f"index.{part}", f"{part}.exc")


def _semcor_files(root: Path) -> Iterator[str]:
    """The last of each part."""
    yield from (
        f"{p}/tagfiles/br-{f}.xml"
        for p, f in (("brown1", "r09"), ("brown2", "r04"), ("brownv", "r03"))
    )


FRAMENET = Corpus("FrameNet 1.7", FRAMENET_PACKAGE, _framenet_files)
WORDNET = Corpus("WordNet", "wordnet", _wordnet_files, zipped=True)
SEMCOR = Corpus("SemCor", "semcor", _semcor_files)


def fetch(needed: Sequence[Corpus | Pipeline], say: Callable[[str], None]) -> dict[str, Path]:
    """Fetch what is missing, telling `say` of each step. Return where each thing is."""
    scratch = cache_folder() / "download"
    with FileLock(scratch.with_suffix(".lock")):
        missing = [thing for thing in needed if not thing.find()]
        missing = [
            thing for thing in missing if not _fetch_directly(thing, scratch / thing.name, say)
        ]
        if missing:
            _fetch_from_conda(missing, scratch, say)
        shutil.rmtree(scratch, ignore_errors=True)
    places = {}
    for thing in needed:
        if (place := thing.find()) is None:
            raise MissingDataError(f"{thing.name} was fetched, but this Python cannot find it.")
        places[thing.title] = place
    return places


def _fetch_directly(thing: Corpus | Pipeline, scratch: Path, say: Callable[[str], None]) -> bool:
    say(f"Fetching {thing.name}.")
    for source in (thing.from_this_machine, thing.from_maker):
        shutil.rmtree(scratch, ignore_errors=True)
        try:
            make_folder(scratch)
            source(scratch)
        except (_Unavailable, ValueError, shutil.ReadError, BadZipFile) as error:
            reason = " ".join(str(error).split())
        else:
            return True
    say(f"Its maker's download failed: {reason}")
    return False


def _fetch_from_conda(
    things: list[Corpus | Pipeline], scratch: Path, say: Callable[[str], None]
) -> None:
    names = ", ".join(thing.name for thing in things)
    tool = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if tool is None:
        raise MissingDataError(
            f"Could not fetch {names} from the makers. Check the network, or install micromamba, "
            "mamba or conda to use conda-forge's copies. Then run `fnexpand download` again."
        )
    say(f"Fetching {names} from conda-forge. This takes a few minutes, and up to 5 GB for a while.")
    prefix = scratch / "environment"
    shutil.rmtree(prefix, ignore_errors=True)
    # Unless the user has named a package cache, ours goes with the scratch folder.
    variables = {"CONDA_PKGS_DIRS": str(scratch / "packages"), **os.environ}
    packages = sorted({thing.conda_package for thing in things})
    options = ["--yes", "--no-deps", "--override-channels", "--channel", "conda-forge"]
    try:
        _run([tool, "create", "--prefix", str(prefix), *options, *packages], variables)
        for thing in things:
            thing.from_conda(prefix)
    except _Unavailable as error:
        raise MissingDataError(
            f"Could not fetch {names} from the makers or from conda-forge ({error}). "
            "Check the network, and run `fnexpand download` again."
        ) from None


def _require_answer(url: str) -> None:
    """The makers' downloaders wait for minutes, or for ever, on a host that does not answer."""
    request = urllib.request.Request(url, method="HEAD")
    try:
        urllib.request.urlopen(request, timeout=_PATIENCE).close()
    except OSError as error:
        raise _Unavailable(f"{url} cannot be reached ({getattr(error, 'reason', error)})") from None


def _run(command: list[str], variables: dict[str, str] | None = None) -> None:
    done = subprocess.run(command, env=variables, capture_output=True, text=True, errors="replace")
    if done.returncode:
        said = (done.stderr.strip() or done.stdout.strip()).splitlines()
        raise _Unavailable(" ".join(line.strip() for line in said[-3:]))


def _copy_whole(source: Path, target: Path) -> None:
    with atomic_folder(target) as new:
        copy_contents(source, new)
