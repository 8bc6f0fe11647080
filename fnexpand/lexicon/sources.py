"""Other programs' downloaders: NLTK's, spaCy's and conda's."""

import importlib.util
import os
import shutil
import subprocess
import sys
import urllib.request
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import nltk

from fnexpand.files import working

#: Seconds that a maker's host has to answer.
_PATIENCE = 5
_TRUSTS_PROXY = "NLTK_ALLOW_PROXIED_URLOPEN"


class Unavailable(Exception):
    """One source has failed, and the next may be tried."""


def nltk_zip(name: str, scratch: Path, begun: Callable[[], None]) -> Path:
    """A corpus's zip. NLTK is stopped before it unpacks that, to a place where it cannot stay."""
    theirs = nltk.downloader
    _require_answer(theirs.Downloader.DEFAULT_URL)
    with closing(theirs.Downloader().incr_download(name, str(scratch))) as messages:
        for message in messages:
            if isinstance(message, theirs.ErrorMessage):
                raise Unavailable(message.message)
            if isinstance(message, theirs.StartDownloadMessage):
                break
        begun()
        with working(f"Downloading {name}") as show:
            for message in messages:
                if isinstance(message, theirs.ErrorMessage):
                    raise Unavailable(message.message)
                if isinstance(message, theirs.ProgressMessage):
                    show(message.progress / 80)  # NLTK leaves the last fifth for unpacking.
                if isinstance(message, theirs.FinishDownloadMessage):
                    break
    return scratch / "corpora" / f"{name}.zip"


def proxy_advice() -> str:
    """What to say if NLTK would have to use a proxy. Only the user may decide to trust one."""
    url = urlsplit(nltk.downloader.Downloader.DEFAULT_URL)
    proxied = {"http", "https"} & urllib.request.getproxies().keys()
    allowed = os.environ.get(_TRUSTS_PROXY, "").lower() in ("1", "true", "yes", "on")
    if allowed or not proxied or urllib.request.proxy_bypass(url.hostname or ""):
        return ""
    return f"NLTK does not download through a proxy. If you trust yours, set {_TRUSTS_PROXY}=1."


def install_pipeline(name: str, begun: Callable[[], None]) -> None:
    from spacy.about import __compatibility__

    _require_answer(__compatibility__)
    begun()
    # Without pip, spaCy runs uv, which would install into whichever environment it finds.
    here = [] if importlib.util.find_spec("pip") else ["--python", sys.executable]
    _run([sys.executable, "-m", "spacy", "download", name, *here], f"Installing {name}")


def conda_tool() -> str | None:
    return next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)


def conda_environment(tool: str, packages: Iterable[str], scratch: Path) -> Path:
    """A new environment that holds these packages of conda-forge, and no others."""
    prefix = scratch / "environment"
    shutil.rmtree(prefix, ignore_errors=True)
    # Unless the user has named a package cache, ours goes with the scratch folder.
    variables = {"CONDA_PKGS_DIRS": str(scratch / "packages"), **os.environ}
    options = ["--yes", "--no-deps", "--override-channels", "--channel", "conda-forge"]
    command = [tool, "create", "--prefix", str(prefix), *options, *sorted(set(packages))]
    _run(command, "Downloading and unpacking", variables)
    return prefix


def _require_answer(url: str) -> None:
    """The makers' downloaders wait for minutes, or for ever, on a host that does not answer."""
    request = urllib.request.Request(url, method="HEAD")
    try:
        urllib.request.urlopen(request, timeout=_PATIENCE).close()
    except OSError as error:
        reason = getattr(error, "reason", error)
        raise Unavailable(f"{urlsplit(url).hostname} cannot be reached ({reason})") from None


def _run(command: list[str], description: str, variables: dict[str, str] | None = None) -> None:
    with working(description):
        done = subprocess.run(
            command, env=variables, capture_output=True, text=True, errors="replace"
        )
    if done.returncode:
        said = (done.stderr.strip() or done.stdout.strip()).splitlines()
        raise Unavailable(" ".join(line.strip() for line in said[-3:]))
