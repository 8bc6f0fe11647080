"""Labelling stored examples, whose parses were not kept."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from threading import Lock
from typing import TYPE_CHECKING

from fnexpand.elements.parses import Parse, parse_texts
from fnexpand.errors import InputError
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

    nlp = load_pipeline(name)
    if not any("token.dep" in nlp.get_pipe_meta(part).assigns for part in nlp.pipe_names):
        raise InputError(
            f"Frame elements need a dependency parse, and the pipeline {name} has no parser. "
            f"Use one that has, such as {DEFAULT_SPACY_MODEL}."
        )
    return nlp
