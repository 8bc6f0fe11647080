"""A spaCy pipeline with the component, which tags passages a block at a time in flat memory."""

import gc
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

from fnexpand.component.settings import Settings
from fnexpand.corpus.annotated import AnnotatedText, annotated_docs
from fnexpand.documents.passages import Passage
from fnexpand.documents.tidying import PlainText
from fnexpand.english.finder.predicates import PredicateFinder
from fnexpand.english.pipeline import load_pipeline
from fnexpand.english.terms import TermCounts
from fnexpand.english.vocabulary import EnglishVocabulary
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.wordnet import load_wordnet
from fnexpand.proposals.gathering.evidence import Evidence
from fnexpand.records import DEFAULT_SPACY_MODEL, Element

if TYPE_CHECKING:
    from fnexpand.writer.paragraphs import Paragraph

#: A block, the unit of work, holds about this many characters: a second or two of parsing.
BLOCK = 60_000
# The component scores one batch while the next is parsed, so a block has several.
_BATCHES = 6
# spaCy's vocabulary and its lemmatiser's cache keep every word they meet. `memory_zone` frees only
# the first and turns the tokenizer's cache off, so past this many new strings we load afresh.
_NEW_STRINGS = 50_000
# A Dask worker runs tasks on several threads, and a pipeline is not safe to share.
_IN_USE = Lock()

_Text = PlainText | AnnotatedText


class Tagged(NamedTuple):
    """A passage and its `tag` records, whose offsets count from the passage's start."""

    passage: Passage
    records: list[dict[str, Any]]

    def in_document(self) -> Iterator[dict[str, Any]]:
        """The records, with offsets that count from the document's start."""
        return map(self._moved, self.records)

    def _moved(self, record: dict[str, Any]) -> dict[str, Any]:
        start = self.passage.start
        moved = record | {"offsets": [[start + a, start + b] for a, b in record["offsets"]]}
        if "elements" in record:
            moved["elements"] = list(map(self._moved, record["elements"]))
        return moved


@dataclass(frozen=True)
class Tagger:
    """Small enough to send with each block. The process that gets it loads the pipeline once."""

    spacy_model: str
    settings: Settings
    #: When the user's files last changed, so that a pipeline made from older ones is not reused.
    stamps: tuple[int, ...] = ()
    #: The corpus's multiword terms, and the known words that proposals go on counting.
    terms: tuple[str, ...] = ()
    followed: tuple[str, ...] = ()

    @classmethod
    def configured(cls, *, spacy_model: str = DEFAULT_SPACY_MODEL, **settings: Any) -> "Tagger":
        anchored = Settings.from_config(settings).anchored()
        paths = filter(Path.exists, map(Path, anchored.paths().values()))
        return cls(spacy_model, anchored, tuple(path.stat().st_mtime_ns for path in paths))

    def tag(self, block: Sequence[Passage]) -> list[Tagged]:
        texts = _tidied(block)
        key = self.settings.spans_key
        return [
            Tagged(passage, [_record(span, passage, text) for span in doc.spans[key]])
            for passage, text, doc in zip(block, texts, self._parse(texts), strict=True)
        ]

    def gather(self, block: Sequence[Passage], *, max_examples: int) -> Evidence:
        return self._evidence(self._docs(block), max_examples)

    def paragraphs(self, block: Sequence[Passage]) -> list["Paragraph"]:
        return _paragraphs(self._docs(block))

    def gather_whole(
        self, block: Sequence[Passage], *, max_examples: int
    ) -> tuple[Evidence, list["Paragraph"]]:
        """`gather` and `paragraphs` from one parse."""
        docs = self._docs(block)
        return self._evidence(docs, max_examples), _paragraphs(docs)

    def count_terms(self, block: Sequence[Passage]) -> TermCounts:
        """This needs neither the parser nor the scorer, so it is much quicker than tagging."""
        counts = TermCounts()
        finder = _finder(self.lexicon)
        for doc in self._parse(_tidied(block), tags_only=True):
            counts.add(doc, finder.find(doc))
        return counts

    @property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.settings.framenet, self.settings.expansion)

    def _docs(self, block: Sequence[Passage]) -> list[Doc]:
        docs = self._parse(_tidied(block))
        for doc, passage in zip(docs, block, strict=True):
            doc._.fn_source = passage.source
        return docs

    def _evidence(self, docs: Iterable[Doc], max_examples: int) -> Evidence:
        evidence, followed = Evidence(max_examples), frozenset(self.followed)
        for doc in docs:
            evidence.add(doc, spans_key=self.settings.spans_key, followed=followed)
        return evidence

    def _parse(self, texts: Sequence[_Text], *, tags_only: bool = False) -> list[Doc]:
        with _IN_USE:
            nlp, strings = _load(self)
            if len(nlp.vocab.strings) > strings + _NEW_STRINGS:
                del nlp
                _load.cache_clear()
                gc.collect()
                nlp, _ = _load(self)
            size = math.ceil(len(texts) / _BATCHES)
            idle = ["parser", "fnexpand"] if tags_only else []
            written = (t.text for t in texts if isinstance(t, PlainText))
            plain = nlp.pipe(written, batch_size=size, disable=idle)
            annotated = [t for t in texts if isinstance(t, AnnotatedText)]
            docs = annotated_docs(nlp, annotated, elements=self.settings.elements)
            component: Any = nlp.get_pipe("fnexpand")
            scored = docs if tags_only else component.pipe(docs, batch_size=size)
            parsed, given = iter(list(plain)), iter(list(scored))
            return [next(parsed if isinstance(text, PlainText) else given) for text in texts]


def _paragraphs(docs: Iterable[Doc]) -> list["Paragraph"]:
    from fnexpand.writer.paragraphs import Paragraph  # Only an export waits for the writer.

    return list(map(Paragraph.of, docs))


def _tidied(block: Sequence[Passage]) -> list[_Text]:
    vocabulary = EnglishVocabulary(load_wordnet())
    return [AnnotatedText(p) if p.tokens else PlainText(p.text, vocabulary) for p in block]


def blocks(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    """The same blocks whoever works on them, since a parse can depend on what shares its batch."""
    block: list[Passage] = []
    size = 0
    for passage in passages:
        block.append(passage)
        # A Doc weighs something however short its text.
        size += max(len(passage.text), 40)
        if size >= BLOCK:
            yield block
            block, size = [], 0
    if block:
        yield block


@lru_cache(maxsize=1)
def _load(tagger: Tagger) -> tuple[Language, int]:
    """The pipeline, and how many strings it starts with."""
    nlp = load_pipeline(tagger.spacy_model, parser=tagger.settings.elements)
    component: Any = nlp.add_pipe("fnexpand", config=tagger.settings.as_config())
    component.terms, component.followed = tagger.terms, frozenset(tagger.followed)
    component.initialize()
    return nlp, len(nlp.vocab.strings)


@lru_cache(maxsize=1)
def _finder(lexicon: Lexicon) -> PredicateFinder:
    return PredicateFinder(lexicon.names, wordnet=lexicon.wordnet)


def _record(span: Span, passage: Passage, text: _Text) -> dict[str, Any]:
    tag = span._
    offsets = text.locate(tag.fn_offsets)
    record = {
        "source": passage.source,
        "text": " ".join(passage.text[start:end] for start, end in offsets),
        "offsets": offsets,
        "lu": tag.fn_lu,
        "status": tag.fn_status,
        "frame": tag.fn_frame,
        "confidence": tag.fn_confidence,
        "anomaly_score": tag.fn_anomaly_score,
        "candidates": tag.fn_candidates,
    }
    if (elements := tag.fn_elements) is not None:
        located = (Element(e["name"], text.locate(e["offsets"]), e["confidence"]) for e in elements)
        record["elements"] = [element.as_record(passage.text) for element in located]
    return record
