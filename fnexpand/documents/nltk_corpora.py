"""Reading any of NLTK's corpora as a stream of passages."""

from collections.abc import Iterable, Iterator
from typing import Any

from fnexpand.documents.passages import Passage, cut, printable
from fnexpand.errors import InputError


def read_nltk(corpus: Any, fileids: str | Iterable[str] | None = None) -> Iterator[Passage]:
    """The passages of an NLTK corpus, or of some of its files, with file IDs as their sources.

    A plain-text corpus is read as written. Any other has markup or tokens in its files, so its
    text is put together from its sentences, and offsets index that text.
    """
    from nltk.corpus.reader import FramenetCorpusReader

    every = corpus.fileids()  # This also turns NLTK's lazy loader into the reader itself.
    documents = {}
    if isinstance(corpus, FramenetCorpusReader):
        documents = {document.filename: document.ID for document in corpus.docs_metadata()}
        every = list(documents)
    chosen = every if fileids is None else [fileids] if isinstance(fileids, str) else list(fileids)
    if unknown := set(chosen).difference(every):
        raise InputError(f"The corpus has no file {min(unknown)}. Give ones such as {every[0]}.")
    for fileid in chosen:
        if documents:
            texts: Iterable[str] = (f"{s.text}\n\n" for s in corpus.doc(documents[fileid]).sentence)
        else:
            texts = _texts(corpus, fileid)
        yield from cut(fileid, map(printable, texts))


def _texts(corpus: Any, fileid: str) -> Iterable[str]:
    from nltk.corpus.reader import PlaintextCorpusReader
    from nltk.tokenize.treebank import TreebankWordDetokenizer

    if isinstance(corpus, PlaintextCorpusReader):
        return [corpus.raw(fileid).removeprefix("\ufeff")]
    if hasattr(corpus, "strings"):
        return (f"{text}\n\n" for text in corpus.strings(fileid))
    if units := getattr(corpus, "sents", None) or getattr(corpus, "posts", None):
        join = TreebankWordDetokenizer().detokenize
        return (f"{join(words)}\n\n" for words in units(fileid))
    if hasattr(corpus, "words"):
        return (f"{word} " for word in corpus.words(fileid))
    raise InputError(f"{type(corpus).__name__} has no running text. Give a corpus of texts.")
