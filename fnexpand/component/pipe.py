"""The pipe that gives each predicate that FrameNet lacks a frame, or calls it anomalous."""

import base64
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from itertools import chain, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.scorer import Scorer as SpanScorer
from spacy.tokens import Doc, Span
from spacy.training import Example as GoldExample
from spacy.util import minibatch

from fnexpand.component import storage
from fnexpand.component.extensions import set_apart
from fnexpand.component.lemmas import with_given_lemmas
from fnexpand.component.settings import Settings
from fnexpand.documents.sentences import Sentences
from fnexpand.documents.spans import AnchoredSpans
from fnexpand.english.finder.predicates import Predicate, PredicateFinder
from fnexpand.english.glossary import read_entries
from fnexpand.english.spellings import Spellings
from fnexpand.errors import InputError
from fnexpand.files import StrPath
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.records import Assignment, Entry, Pooling, Record
from fnexpand.scorers import load_scorer
from fnexpand.scoring.protocol import Scorer

if TYPE_CHECKING:
    from fnexpand.component.elements import Target
    from fnexpand.elements.labeller import Labeller

ANOMALOUS = "ANOMALOUS"

_LOADED = ("frame_scorer", "finder", "_labeller", "_lexicon", "_spellings")


class Prediction(NamedTuple):
    """The predicates of each Doc, and the scorer's answers for all of them, end to end."""

    predicates: list[list[Predicate]]
    assignments: list[Assignment]
    #: The frame elements of each, if they were asked for.
    elements: list[list[Record]] | None = None


class _Found(NamedTuple):
    """Plain records alone, for the scoring thread, since Docs and vocabularies have no locks."""

    predicates: list[list[Predicate]]
    entries: list[Entry]
    targets: list["Target"]


class FrameTagger(Pipe):
    """Fills `doc.spans[spans_key]`. The scorer and the lexicon load on first use."""

    def __init__(self, name: str, settings: Settings, located: Settings | None = None) -> None:
        self.name = name
        self.settings = settings
        # The same settings, with the paths at which their files lie on this machine.
        self._located = located or settings.anchored()
        #: For `propose`: the corpus's own terms, and known names to report as unseen ones are.
        self.terms: Sequence[str] = ()
        self.followed: frozenset[str] = frozenset()

    def __reduce__(self) -> tuple[Any, ...]:
        state = {key: value for key, value in vars(self).items() if key not in _LOADED}
        return type(self), (self.name, self.settings, self._located), state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)

    @cached_property
    def frame_scorer(self) -> Scorer:
        return load_scorer(self._located.model, self._lexicon, device=self._located.device)

    @cached_property
    def _labeller(self) -> "Labeller":
        from fnexpand.elements.labeller import Labeller

        return Labeller(self._lexicon, self._located.model, device=self._located.device)

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self._located.framenet, self._located.expansion)

    @cached_property
    def finder(self) -> PredicateFinder:
        at = self._located
        terms = [*(read_entries(at.terms) if at.terms else ()), *map(Entry, self.terms)]
        return PredicateFinder(
            self._lexicon.names, pos=at.pos, terms=terms, wordnet=self._lexicon.wordnet
        )

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self._lexicon.names, self._lexicon.wordnet)

    @property
    def labels(self) -> tuple[str, ...]:
        return (*map(str, self.frame_scorer.frames), ANOMALOUS)

    @property
    def hide_labels(self) -> bool:
        """`nlp.meta` lists labels even midway through loading, before our files are located."""
        return "frame_scorer" not in vars(self)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[GoldExample]] | None = None,
        *,
        nlp: Language | None = None,
    ) -> None:
        """Load everything now, so that a wrong setting shows before the first text."""
        _ = self.finder, self.frame_scorer, self.settings.elements and self._labeller.model

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Score each batch on a thread, while the components before this one parse the next."""
        pending: deque[tuple[list[Doc], Future[Prediction]]] = deque()
        on_error = self.get_error_handler()

        def finish() -> list[Doc]:
            docs, scoring = pending.popleft()
            try:
                self.set_annotations(docs, scoring.result())
            except Exception as error:
                on_error(self.name, self, docs, error)
                return []
            return docs

        with ThreadPoolExecutor(1, thread_name_prefix=self.name) as thread:
            for docs in minibatch(stream, size=batch_size):  # type: ignore[no-untyped-call]
                try:
                    found = self._find(docs)
                except Exception as error:
                    on_error(self.name, self, docs, error)
                    continue
                pending.append((docs, thread.submit(self._answer, found)))
                if len(pending) > 1:
                    yield from finish()
            if pending:
                yield from finish()

    def predict(self, docs: Sequence[Doc]) -> Prediction:
        return self._answer(self._find(docs))

    def set_annotations(self, docs: Sequence[Doc], prediction: Prediction) -> None:
        pooling = self.frame_scorer.pooling(self.settings.anomaly_recall)
        key = self.settings.spans_key
        answers = zip_longest(prediction.assignments, prediction.elements or ())
        for doc, predicates in zip(docs, prediction.predicates, strict=True):
            if key != doc._.fn_spans_key:  # `Doc.from_docs` warns of each value that a Doc has set.
                doc._.fn_spans_key = key
            taken = _tagged_by_others(doc, key)
            spans = [
                _annotated(_span(doc, predicate, key, taken), predicate, answer, elements, pooling)
                for predicate, (answer, elements) in zip(predicates, answers, strict=False)
                if self._is_reported(predicate, answer)
            ]
            doc.spans[key] = AnchoredSpans(doc, name=key, spans=spans)

    def score(self, examples: Iterable[GoldExample], **kwargs: Any) -> dict[str, Any]:
        """Precision, recall and F of the labelled spans, against the references' own group."""
        key = self.settings.spans_key
        return SpanScorer.score_spans(
            examples,
            f"spans_{key}",
            getter=lambda doc, _: doc.spans.get(key, []),
            has_annotation=lambda doc: key in doc.spans,
            allow_overlap=True,
        )

    def to_disk(self, path: StrPath, *, exclude: Iterable[str] = ()) -> None:
        storage.save(Path(path), self.settings, self._located, set(exclude))

    def from_disk(self, path: StrPath, *, exclude: Iterable[str] = ()) -> "FrameTagger":
        loaded = storage.load(Path(path), self.settings, self._located, set(exclude))
        self.settings, self._located = loaded
        for name in _LOADED:
            vars(self).pop(name, None)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return storage.pack(self.settings, self._located, set(exclude))

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "FrameTagger":
        return self.from_disk(storage.unpack(bytes_data), exclude=exclude)

    def _find(self, docs: Sequence[Doc]) -> _Found:
        with_known = self.settings.include_known or self.settings.new_senses
        predicates = []
        entries: list[Entry] = []
        targets: list[Target] = []
        for doc in docs:
            _require_annotations(doc)
            found = self.finder.find(doc)
            if doc._.fn_lemmas:
                named = with_given_lemmas(found, doc, self._spellings, self._lexicon.wordnet)
                found = [p for p in named if p.lu.rpartition(".")[2] in self.settings.pos]
            found = [p for p in found if with_known or not p.known or p.lu in self.followed]
            predicates.append(found)
            if found:
                sentence = Sentences(doc).whole
                entries += (Entry(p.lu, p.definition, (sentence(p.offsets),)) for p in found)
            if self.settings.elements:
                from fnexpand.component import elements

                targets += elements.targets(doc, found)
        return _Found(predicates, entries, targets)

    def _answer(self, found: _Found) -> Prediction:
        assignments = self._assign(found.entries)
        if not found.targets:
            return Prediction(found.predicates, assignments)
        from fnexpand.component.elements import labelled

        pairs = zip(chain(*found.predicates), assignments, strict=True)
        frames = [answer.frame if self._is_reported(p, answer) else None for p, answer in pairs]
        elements = labelled(self._labeller, found.targets, frames)
        return Prediction(found.predicates, assignments, elements)

    def _is_reported(self, predicate: Predicate, answer: Assignment) -> bool:
        is_unseen = answer.status != "known"
        return is_unseen or self.settings.include_known or predicate.lu in self.followed

    def _assign(self, entries: list[Entry]) -> list[Assignment]:
        if not entries:
            return []
        return self.frame_scorer.assign(
            entries,
            anomaly_recall=self.settings.anomaly_recall,
            new_senses=self.settings.new_senses,
            batch_size=self.settings.batch_size,
        )


def require_english(language: str | None) -> None:
    if language != "en":
        raise InputError(
            f'fnexpand works on English, and this pipeline\'s language is "{language}". '
            "Use an English one, such as en_core_web_sm."
        )


def _require_annotations(doc: Doc) -> None:
    """spaCy does not enforce `requires`, and without these no predicate would ever be found."""
    words = doc.to_array("IS_ALPHA") > 0
    # An attribute_ruler annotates a few words by itself, so one that is set proves nothing.
    if 2 * (doc.to_array("POS")[words] == 0).sum() > words.sum():
        raise InputError(
            "fnexpand needs parts of speech (from a tagger and an attribute_ruler, or a "
            "morphologizer), which this pipeline has not set. "
            "Add it last to a whole pipeline, such as en_core_web_sm."
        )


def _tagged_by_others(doc: Doc, key: str) -> set[tuple[int, int]]:
    """The stretches whose extensions belong to another of these components."""
    others = (AnchoredSpans.of(group, doc) for name, group in doc.spans.items() if name != key)
    return {(s.start_char, s.end_char) for group in others for s in group if not s.id and s._.fn_lu}


def _span(doc: Doc, predicate: Predicate, key: str, taken: set[tuple[int, int]]) -> Span:
    """A split predicate's span runs from its first part to its last."""
    span = Span(doc, min(predicate.tokens), max(predicate.tokens) + 1)
    if (span.start_char, span.end_char) in taken:
        set_apart(span, key)
    return span


def _annotated(
    span: Span,
    predicate: Predicate,
    answer: Assignment,
    elements: list[Record] | None,
    pooling: Pooling,
) -> Span:
    span.label_ = answer.frame or ANOMALOUS
    extensions = span._
    extensions.fn_lu = predicate.lu
    extensions.fn_status = answer.status
    extensions.fn_frame = answer.frame
    extensions.fn_confidence = answer.confidence
    extensions.fn_anomaly_score = answer.anomaly_score
    extensions.fn_candidates = answer.candidates
    extensions.fn_neighbours = answer.neighbours
    extensions.fn_offsets = predicate.offsets
    extensions.fn_definition = predicate.definition
    extensions.fn_vector = base64.b64encode(answer.vector).decode()  # As text, for `to_json`.
    extensions.fn_sense = answer.sense
    extensions.fn_pooling = pooling
    if elements is not None or extensions.fn_elements is not None:  # An earlier tagging's must go.
        extensions.fn_elements = elements
    return span
