"""The manual's examples run, its links lead somewhere, and its reference is complete."""

import os
import re
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import nltk
import pytest

import fnexpand
from fnexpand.cli import COMMANDS, main

ROOT = Path(__file__).resolve().parents[1]
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for pattern in ("README.md", "docs/*.md", "resources/*.md", "benchmarks/*.md")
    for page in sorted(ROOT.glob(pattern))
}
LU = re.compile(r"\w+\.(?:n|v|a|adv)\b")


def blocks(language, page):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)


def answers_in(table):
    """Each row's status and frame, by its lexical unit."""
    rows = re.findall(rf"({LU.pattern}) +(known|assigned|anomalous) +(\S+)", table)
    return {lu: (status, frame) for lu, status, frame in rows}


def flags_of(command):
    return {flag for p in main.get_command(None, command).params for flag in p.opts if "-" in flag}


# The guide's steps build on each other, so test_guide.py follows them.
SINGLY = [page for page in PAGES if page != "docs/guide.md"]
EXAMPLES = {f"{p}-{n}": code for p in SINGLY for n, code in enumerate(blocks("python", p), 1)}


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_prints_something(name, tmp_path, monkeypatch, capsys, short_texts):
    # All of the full text would take minutes to encode.
    monkeypatch.setattr(fnexpand, "analyze", partial(fnexpand.analyze, framenet=short_texts))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(nltk.data, "path", list(nltk.data.path))
    exec(EXAMPLES[name], {})
    printed = capsys.readouterr().out
    assert printed.strip()
    shown = re.findall(rf"^# ({LU.pattern}.*)", EXAMPLES[name], re.MULTILINE)
    assert set(shown) <= set(printed.splitlines())


@pytest.mark.parametrize("page", [page for page in SINGLY if blocks("console", page)])
def test_a_pages_commands_print_the_words_and_frames_that_it_shows(page, tmp_path):
    """Scores differ slightly between processors, so they are not compared."""
    (tmp_path / "resources").mkdir()
    shutil.copy(ROOT / "resources/sample.txt", tmp_path / "resources")
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for step in re.split(r"^\$ ", "".join(blocks("console", page)), flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        done = subprocess.run(command, shell=True, cwd=tmp_path, env=env, capture_output=True)
        assert done.returncode == 0, done.stderr
        assert set(LU.findall(shown)) <= set(LU.findall(done.stdout.decode())), command
        assert answers_in(shown).items() <= answers_in(done.stdout.decode()).items(), command
        assert done.stdout.decode().split()[:1] == shown.split()[:1], command


@pytest.mark.parametrize("page", PAGES)
def test_every_flag_that_a_page_gives_a_command_exists(page):
    calls = re.findall(rf"(?:fnexpand |`)({'|'.join(COMMANDS)}) ([^`#|\n]*)", PAGES[page])
    used = {(c, flag) for c, rest in calls for flag in re.findall(r"(?<!\S)--?[a-z][\w-]*", rest)}
    assert [(command, flag) for command, flag in used if flag not in flags_of(command)] == []


def test_the_reference_has_every_flag_and_every_public_name():
    text = PAGES["docs/reference.md"]
    flags = {flag for command in COMMANDS for flag in flags_of(command) if flag.startswith("--")}
    assert set(re.findall(r"--[a-z][\w-]*", text)) == flags | {"--help", "--version"}
    assert set(fnexpand.__all__) <= set(re.findall(r"`(\w+)", text))


@pytest.mark.parametrize("page", PAGES)
def test_no_link_is_broken(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
