import nltk
import pytest
from nltk.corpus.reader import PlaintextCorpusReader, TaggedCorpusReader

from fnexpand.documents.nltk_corpora import read_nltk
from fnexpand.documents.passages import Passage
from fnexpand.errors import InputError


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setattr(nltk.data, "path", [*nltk.data.path, str(tmp_path)])
    files = {"a.txt": "One.\n\nTwo.", "b.txt": "Three.", "c.pos": "He/PRP did/VBD n't/RB ./."}
    for name, text in files.items():
        (tmp_path / name).write_bytes(text.encode())
        (tmp_path / name).chmod(0o644)
    return str(tmp_path)


def test_plain_text_is_read_as_written(root):
    corpus = PlaintextCorpusReader(root, r".*\.txt")
    passages = [Passage("a.txt", 0, "One.\n\n"), Passage("a.txt", 6, "Two.")]
    assert list(read_nltk(corpus)) == [*passages, Passage("b.txt", 0, "Three.")]
    assert list(read_nltk(corpus, "a.txt")) == passages
    with pytest.raises(InputError, match=r"no file z\.txt"):
        list(read_nltk(corpus, ["z.txt"]))


def test_tagged_words_become_running_text(root):
    corpus = TaggedCorpusReader(root, r".*\.pos")
    assert list(read_nltk(corpus)) == [Passage("c.pos", 0, "He didn't.\n\n")]


def test_framenet_gives_its_full_text():
    name = "ANC__110CYL067.xml"
    first = next(read_nltk(nltk.corpus.framenet, name))
    assert first.source == name
    assert first.text == "December 1998\n\n"
