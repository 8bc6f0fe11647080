"""Marks the frame elements of a target in its sentence."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from fnexpand.arrays import Floats
from fnexpand.elements.decoding import Guess, guesses
from fnexpand.elements.model import LabellerModel, labeller_file, read_labeller
from fnexpand.elements.parses import Parse
from fnexpand.elements.roles import Role, Roles
from fnexpand.elements.words import STRETCH, WordEncoder, stretch, window
from fnexpand.encoders.runtime import check_device
from fnexpand.files import StrPath
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.new_frames import NewFrame
from fnexpand.records import DEFAULT_MODEL, Element, Offsets
from fnexpand.scoring.threads import one_numpy_thread, one_torch_thread


class Question(NamedTuple):
    """The target's offsets count in the text of the parse."""

    parse: Parse
    target: Offsets
    frame: str


class _Frame(NamedTuple):
    roles: tuple[Role, ...]
    vectors: tuple[Tensor, ...]


class Labeller:
    """`model` is a scorer, whose folder may hold a labeller, or else a trained labeller.

    `new_frames` are in no expansion yet. `device` is the encoder's: the rest is too small for a
    GPU. Nothing is loaded before the first question.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        model: StrPath | LabellerModel = DEFAULT_MODEL,
        *,
        device: str = "cpu",
        new_frames: Sequence[NewFrame] = (),
    ) -> None:
        check_device(device)
        self._source = model if isinstance(model, LabellerModel) else labeller_file(model)
        self._roles = Roles(lexicon, new_frames)
        self._words = _word_encoder(device)
        self._frames: dict[str, _Frame] = {}

    @cached_property
    def model(self) -> LabellerModel:
        if isinstance(self._source, LabellerModel):
            return self._source
        return _read(self._source, self._source.is_file() and self._source.stat().st_mtime_ns)

    def label(self, questions: Sequence[Question]) -> list[tuple[Element, ...]]:
        """Each question's elements, in the order of the text. They never overlap."""
        answers = []
        for found in self.guess(questions):
            confidence = self.model.confidence
            rated = (Element(e.name, e.offsets, round(confidence.of(g), 4)) for e, g in found)
            kept = (element for element in rated if element.confidence >= confidence.least)
            answers.append(tuple(sorted(kept, key=lambda element: element.offsets)))
        return answers

    @torch.inference_mode()
    def guess(self, questions: Sequence[Question]) -> list[list[tuple[Element, Guess]]]:
        """Faint guesses too. The network takes one question a call, so no batch sways an answer."""
        answers = []
        with one_numpy_thread(), one_torch_thread():
            for _, neighbours in groupby(questions, lambda question: id(question.parse)):
                encoded: dict[int, Floats] = {}
                answers += [list(self._guess(question, encoded)) for question in neighbours]
        return answers

    def _guess(
        self, question: Question, encoded: dict[int, Floats]
    ) -> Iterator[tuple[Element, Guess]]:
        parse, frame = question.parse, self._frame(question.frame)
        if not frame.roles or not (target := parse.covering(question.target)):
            return
        words = window(parse, target)
        numbers = range(words[0] // STRETCH, words[-1] // STRETCH + 1)
        missing = [number for number in numbers if number not in encoded]
        encoded.update(zip(missing, self._words([stretch(parse, n) for n in missing]), strict=True))
        vectors = np.vstack([encoded[n] for n in numbers])[words[0] % STRETCH :][: len(words)]
        inputs = self.model.inputs.window(parse, target, words, vectors)
        for guess in guesses(self.model.network(inputs, *frame.vectors)):
            span = parse.starts[words[guess.first]], parse.ends[words[guess.last]]
            yield Element(frame.roles[guess.role].name, (span,)), guess

    def _frame(self, name: str) -> _Frame:
        if name not in self._frames:
            vectors: tuple[Tensor, ...] = ()
            if roles := self._roles.of(name):
                inputs = self.model.inputs.frames([roles], self._words.encoder)
                vectors = self.model.network.roles(inputs)
            self._frames[name] = _Frame(roles, vectors)
        return self._frames[name]


_word_encoder = lru_cache(2)(WordEncoder)


@lru_cache(2)
def _read(file: Path, changed: int) -> LabellerModel:
    return read_labeller(file)
