"""Fetching FrameNet, WordNet and spaCy's pipeline.

What the user has comes first, then the makers' downloaders, and then conda-forge, which has the
same data and is reachable from many places where the makers' hosts are not. Each thing is put in
place only once it is complete, so an interrupted download can simply be run again.
"""

import importlib
import importlib.metadata
import shutil
import site
import sys
import sysconfig
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import nltk
from filelock import FileLock

from fnexpand.errors import FnexpandError, MissingDataError
from fnexpand.files import atomic_folder, copy_contents, is_writable, make_folder, progress, working
from fnexpand.lexicon import sources
from fnexpand.lexicon.locate import FRAMENET_PACKAGE, cache_folder, nltk_corpus
from fnexpand.lexicon.release import Release
from fnexpand.lexicon.sources import Unavailable

#: Told the source of a thing, once that source has proved to be there.
Begun = Callable[[str], None]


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

    def from_this_machine(self, scratch: Path, begun: Begun) -> None:
        """A copy that cannot be read where it lies: a zip, or conda's linked and shared files."""
        found = nltk_corpus(self.name)
        if not (found and (found.is_file() or self._files_if_whole(found))):
            found = self._in_conda(Path(sys.prefix))
        begun(str(found))
        self._install(found)

    def from_maker(self, scratch: Path, begun: Begun) -> None:
        self._install(sources.nltk_zip(self.name, scratch, lambda: begun("NLTK")))

    def from_conda(self, prefix: Path) -> None:
        self._install(self._in_conda(prefix))

    def _in_conda(self, prefix: Path) -> Path:
        folder = prefix / "lib" / "nltk_data" / "corpora" / self.name
        if not self._files_if_whole(folder):
            raise Unavailable(f"{folder} is missing or incomplete")
        return folder

    def _files_if_whole(self, folder: Path) -> list[Path]:
        try:
            files = [folder / name for name in self.files(folder)]
        except FnexpandError:
            return []
        return files if all(map(Path.is_file, files)) else []

    def _install(self, source: Path) -> None:
        """From a folder or a zip, straight to its place."""
        homes = (Path(home).expanduser().resolve() for home in nltk.data.path)
        home = next(filter(is_writable, homes), None)
        if home is None:
            raise MissingDataError("No folder of NLTK's is writable. Set NLTK_DATA to one that is.")
        with atomic_folder(home / "corpora" / self.name) as new:
            if source.is_file():
                _unpack(source, self.name, new)
            else:
                with working(f"Copying {self.name}"):
                    copy_contents(source, new)
            if not self._files_if_whole(new):
                raise Unavailable(f"{source} is incomplete")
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

    def from_this_machine(self, scratch: Path, begun: Begun) -> None:
        raise Unavailable("it is not installed")

    def from_maker(self, scratch: Path, begun: Begun) -> None:
        sources.install_pipeline(self.name, lambda: begun("spaCy"))

    def from_conda(self, prefix: Path) -> None:
        places = ("", "site-packages/", "lib/python*/site-packages/")
        records = [r for place in places for r in prefix.glob(f"{place}{self.name}-*.dist-info")]
        if not records:
            raise Unavailable(f"there is no {self.name} in {prefix}")
        home = Path(sysconfig.get_path("purelib"))
        if not is_writable(home) and site.ENABLE_USER_SITE:
            home = Path(site.getusersitepackages())
            sys.path.append(str(home))
        # The record of the installation goes last, since it is what says that the package is there.
        for source in (records[0].with_name(self.name), records[0]):
            with atomic_folder(home / source.name) as new:
                copy_contents(source, new)


def _unpack(archive: Path, name: str, target: Path) -> None:
    """What the zip has in its folder `name`."""
    with ZipFile(archive) as packed:
        for member in progress(packed.infolist(), f"Unpacking {name}"):
            folder, _, member.filename = member.filename.partition("/")
            if folder == name and member.filename:
                packed.extract(member, target)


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
    """Fetch what is missing, telling `say` each source that is used. Return where each thing is."""
    scratch = cache_folder() / "download"
    with FileLock(scratch.with_suffix(".lock")):
        failures = {
            thing: failure
            for thing in needed
            if not thing.find() and (failure := _fetch_directly(thing, scratch / thing.name, say))
        }
        if failures:
            _fetch_from_conda(failures, scratch, say)
        shutil.rmtree(scratch, ignore_errors=True)
    places = {}
    for thing in needed:
        if (place := thing.find()) is None:
            raise MissingDataError(f"{thing.name} was fetched, but this Python cannot find it.")
        places[thing.title] = place
    return places


def _fetch_directly(thing: Corpus | Pipeline, scratch: Path, say: Callable[[str], None]) -> str:
    """Return why the maker's download failed, if the thing is still missing."""
    for source in (thing.from_this_machine, thing.from_maker):
        shutil.rmtree(scratch, ignore_errors=True)
        try:
            make_folder(scratch)
            source(scratch, lambda place: say(f"Fetching {thing.name} from {place}."))
        except (Unavailable, ValueError, BadZipFile, zlib.error) as error:
            reason = " ".join(str(error).split()) or type(error).__name__
        else:
            return ""
    return reason


def _fetch_from_conda(
    failures: dict[Corpus | Pipeline, str], scratch: Path, say: Callable[[str], None]
) -> None:
    names = ", ".join(thing.name for thing in failures)
    proxy = sources.proxy_advice() if any(isinstance(t, Corpus) for t in failures) else ""
    reasons = "; ".join(dict.fromkeys(failures.values()))
    failed = f"Could not fetch {names} from the makers" + ("" if proxy else f" ({reasons})")
    advice = proxy or "Check the network."
    if (tool := sources.conda_tool()) is None:
        raise MissingDataError(
            f"{failed}. {advice} Or install micromamba, mamba or conda, to use conda-forge's "
            "copies. Then run `fnexpand download` again."
        )
    say(
        f"Fetching {names} from conda-forge, since the makers' copies are out of reach. "
        "This takes a few minutes, and up to 5 GB for a while."
    )
    try:
        prefix = sources.conda_environment(tool, (t.conda_package for t in failures), scratch)
        for thing in failures:
            thing.from_conda(prefix)
    except Unavailable as error:
        raise MissingDataError(
            f"{failed}, or from conda-forge ({error}). {advice} Then run `fnexpand download` again."
        ) from None
