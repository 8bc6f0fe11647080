"""Labelling stored examples, whose parses were not kept."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from threading import Lock
from typing import TYPE_CHECKING

from fnexpand.elements.parses import Parse, parse_texts
from fnexpand.files import StrPath
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.new_frames import NewFrame
from fnexpand.records import DEFAULT_MODEL, DEFAULT_SPACY_MODEL, Example

if TYPE_CHECKING:
    from spacy.language import Language

    from fnexpand.elements.labeller import Labeller

# A pipeline is not safe to share between threads.
_IN_USE = Lock()


@dataclass(frozen=True)
class ExampleLabeller:
    """Nothing loads until there is an example. `dataclasses.replace` gives it other new frames."""

    lexicon: Lexicon
    model: StrPath = DEFAULT_MODEL
    device: str = "cpu"
    new_frames: Sequence[NewFrame] = ()
    spacy_model: str = DEFAULT_SPACY_MODEL

    def label(self, asked: Sequence[tuple[Example, str]]) -> list[Example]:
        """Each example with the elements of its frame, unchecked, in place of any that it had."""
        if not asked:
            return []
        from fnexpand.elements.labeller import Question

        parses = self.parse(example.text for example, _ in asked)
        questions = [Question(p, e.offsets, f) for p, (e, f) in zip(parses, asked, strict=True)]
        return [
            replace(example, elements=elements, frame=frame, checked=False)
            for (example, frame), elements in zip(
                asked, self._labeller.label(questions), strict=True
            )
        ]

    def check(self) -> None:
        """Refuse a labeller or a pipeline that cannot serve, before any long work."""
        _ = self._labeller.model
        with _IN_USE:
            _parser(self.spacy_model)

    def parse(self, texts: Iterable[str]) -> list[Parse]:
        """A text that comes several times is parsed once."""
        listed = list(texts)
        if not (distinct := list(dict.fromkeys(listed))):
            return []
        with _IN_USE:
            parsed = parse_texts(distinct, _parser(self.spacy_model))
            parses = dict(zip(distinct, parsed, strict=True))
        return [parses[text] for text in listed]

    @cached_property
    def _labeller(self) -> "Labeller":
        from fnexpand.elements.labeller import Labeller

        return Labeller(self.lexicon, self.model, device=self.device, new_frames=self.new_frames)


@lru_cache(maxsize=1)
def _parser(name: str) -> "Language":
    from fnexpand.english.pipeline import load_pipeline

    return load_pipeline(name, parser=True)
