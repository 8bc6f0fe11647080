"""`fetch` in empty data folders, with stand-ins for the makers' hosts and for conda."""

import hashlib
import importlib.util
import io
import os
import shutil
import socket
import sys
import sysconfig
import zipfile

import nltk
import pytest
import spacy.about

from fnexpand.errors import MissingDataError
from fnexpand.lexicon import download, sources
from fnexpand.lexicon.download import FRAMENET, Pipeline, fetch
from fnexpand.lexicon.locate import framenet_root

# Like conda, it leaves group-writable hard links, and more than is needed.
MICROMAMBA = """#!{python}
import os, pathlib, shutil, sys
prefix = pathlib.Path(sys.argv[sys.argv.index("--prefix") + 1])
packages = pathlib.Path(os.environ["CONDA_PKGS_DIRS"])
shutil.copytree({release!r}, packages, dirs_exist_ok=True)
shutil.copytree(packages, prefix / "lib/nltk_data/corpora/framenet_v17", copy_function=os.link)
for name in ("lib/nltk_data/corpora/brown", "en_toy", "en_toy-3.8.0.dist-info"):
    (prefix / name).mkdir()
(prefix / "en_toy/__init__.py").touch()
(prefix / "en_toy-3.8.0.dist-info/METADATA").write_text("Name: en_toy\\nVersion: 3.8.0\\n")
for path in prefix.rglob("*"):
    path.chmod(0o775)
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    """NLTK's only data folder. The makers' hosts take connections and never answer."""
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path / "nltk_data")])
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "python"))
    monkeypatch.setenv("FNEXPAND_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("CONDA_PKGS_DIRS", raising=False)
    monkeypatch.setattr(sources, "_PATIENCE", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/"
        monkeypatch.setattr(nltk.downloader.Downloader, "DEFAULT_URL", url)
        monkeypatch.setattr(spacy.about, "__compatibility__", url)
        yield tmp_path / "nltk_data"


@pytest.fixture
def conda(tmp_path, small_release):
    tool = tmp_path / "micromamba"
    tool.write_text(MICROMAMBA.format(python=sys.executable, release=str(small_release)))
    tool.chmod(0o755)
    return tool


def zip_release(release, corpora):
    shutil.copytree(release, corpora / "framenet_v17")
    shutil.make_archive(corpora / "framenet_v17", "zip", corpora, "framenet_v17")
    shutil.rmtree(corpora / "framenet_v17")


def assert_installed(home, open_export):
    assert framenet_root() == home / "corpora/framenet_v17"
    assert open_export(framenet_root()).lus("devour")[0].exemplars


def test_missing_data_names_the_command(home):
    with pytest.raises(MissingDataError, match=r"FrameNet 1\.7 .* `fnexpand download`"):
        framenet_root()


def test_conda_stands_in_for_silent_makers(tmp_path, home, conda, open_export, monkeypatch):
    site = tmp_path / "site-packages"
    site.mkdir()
    monkeypatch.syspath_prepend(site)
    monkeypatch.setattr(sysconfig, "get_path", lambda name: str(site))
    needed = [FRAMENET, Pipeline("en_toy")]
    said = []
    places = fetch(needed, said.append)
    assert len(said) == 1
    assert said[0].startswith("Fetching framenet_v17, en_toy from conda-forge, since")
    assert list(places.values()) == [home / "corpora/framenet_v17", site / "en_toy"]
    assert_installed(home, open_export)
    assert os.listdir(home / "corpora") == ["framenet_v17"]
    assert not (tmp_path / "cache/download").exists()

    conda.unlink()
    assert fetch(needed, pytest.fail) == places


def test_the_makers_zip_is_unpacked_once(tmp_path, home, small_release, open_export, monkeypatch):
    zip_release(small_release, tmp_path)
    packed = (tmp_path / "framenet_v17.zip").read_bytes()
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
    url = f"{nltk.downloader.Downloader.DEFAULT_URL}framenet_v17.zip"
    index = (
        f'<nltk_data><packages><package id="framenet_v17" subdir="corpora" unzip="1" url="{url}" '
        f'size="{len(packed)}" unzipped_size="{unpacked}" '
        f'checksum="{hashlib.md5(packed).hexdigest()}"/></packages><collections/></nltk_data>'
    )
    unpack, beside = download._unpack, []

    def watched(archive, *arguments):
        beside.extend(os.listdir(archive.parent))
        unpack(archive, *arguments)

    def answer(asked, **options):
        return io.BytesIO(packed if asked == url else index.encode())

    monkeypatch.setattr(sources, "_require_answer", lambda url: None)
    monkeypatch.setattr(nltk.downloader, "urlopen", answer)
    monkeypatch.setattr(download, "_unpack", watched)
    monkeypatch.setattr(download, "copy_contents", None)
    fetch([FRAMENET], (said := []).append)
    assert (said, beside) == (["Fetching framenet_v17 from NLTK."], ["framenet_v17.zip"])
    assert_installed(home, open_export)


@pytest.mark.parametrize("pip", [True, False])
def test_uv_is_given_this_interpreter(monkeypatch, pip):
    commands = []
    monkeypatch.setattr(sources, "_require_answer", lambda url: None)
    monkeypatch.setattr(sources, "_run", lambda command, description: commands.append(command))
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: pip or None)
    sources.install_pipeline("en_toy", print)
    assert commands[0][4:] == ["en_toy", *([] if pip else ["--python", sys.executable])]


def test_behind_a_proxy_the_variable_is_named_but_not_set(home, monkeypatch):
    monkeypatch.setenv("http_proxy", nltk.downloader.Downloader.DEFAULT_URL)
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.delenv("NLTK_ALLOW_PROXIED_URLOPEN", raising=False)
    with pytest.raises(MissingDataError, match="set NLTK_ALLOW_PROXIED_URLOPEN=1") as raised:
        fetch([FRAMENET], print)
    assert "Check the network" not in str(raised.value)
    assert "NLTK_ALLOW_PROXIED_URLOPEN" not in os.environ


def test_the_users_zip_is_unpacked(home, small_release, open_export):
    zip_release(small_release, home / "corpora")
    fetch([FRAMENET], print)
    assert_installed(home, open_export)


def test_the_users_hard_links_are_copied(tmp_path, home, small_release, open_export):
    shutil.copytree(small_release, tmp_path / "packages")
    shutil.copytree(tmp_path / "packages", home / "corpora/framenet_v17", copy_function=os.link)
    fetch([FRAMENET], print)
    assert_installed(home, open_export)


def test_a_half_unpacked_release_is_fetched_again(home, conda, small_release, open_export):
    shutil.copytree(
        small_release, home / "corpora/framenet_v17", ignore=shutil.ignore_patterns("lu")
    )
    (home / "corpora/.framenet_v17.k3_9xa1b.partial/new").mkdir(parents=True)
    fetch([FRAMENET], print)
    assert_installed(home, open_export)
    assert os.listdir(home / "corpora") == ["framenet_v17"]


def test_an_interrupted_download_runs_again(home, conda, open_export, monkeypatch):
    def interrupt(source, target):
        shutil.copy(source / "luIndex.xml", target)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(download, "copy_contents", interrupt)
        fetch([FRAMENET], print)
    assert os.listdir(home / "corpora") == []
    fetch([FRAMENET], print)
    assert_installed(home, open_export)


def test_with_no_source_the_message_gives_the_ways_out(home):
    with pytest.raises(MissingDataError, match=r"timed out.* the network\. Or install micromamba"):
        fetch([FRAMENET], pytest.fail)


def test_condas_failure_is_passed_on(home, conda):
    conda.write_text(f"#!{sys.executable}\nraise SystemExit('the channel is down')")
    with pytest.raises(MissingDataError, match="the channel is down"):
        fetch([FRAMENET], print)
