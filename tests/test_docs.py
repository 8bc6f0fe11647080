"""The manual's Python examples run, and its links lead somewhere."""

import re
from pathlib import Path

import nltk
import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for pattern in ("README.md", "docs/*.md", "resources/*.md", "benchmarks/*.md")
    for page in sorted(ROOT.glob(pattern))
}
EXAMPLES = {
    f"{page}-{number}": code
    for page, text in PAGES.items()
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", text, re.DOTALL), 1)
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_prints_something(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(nltk.data, "path", list(nltk.data.path))
    exec(EXAMPLES[name], {})
    assert capsys.readouterr().out.strip()


@pytest.mark.parametrize("page", PAGES)
def test_no_link_is_broken(page):
    files = re.findall(r"\]\((?!https?:)([^)#]+)", PAGES[page])
    assert [file for file in files if not (ROOT / page).parent.joinpath(file).exists()] == []
