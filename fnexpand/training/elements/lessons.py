"""Annotated targets as the tensors that the labeller learns from."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from fnexpand.arrays import Integers
from fnexpand.elements.inputs import Inputs, TextSpace
from fnexpand.elements.model import numbered
from fnexpand.elements.network import Frames, Windows
from fnexpand.elements.roles import Role
from fnexpand.elements.words import TRAITS, local_heads, window, word_traits
from fnexpand.encoders.transformer import Encoder
from fnexpand.files import progress
from fnexpand.lexicon.annotations import Annotation
from fnexpand.training.elements.sentences import Sentences

_MOST_WORD_TRAITS = 2000
_MOST_ROLE_TRAITS = 7000
_WORDS_PER_BATCH = 900


class Lesson(NamedTuple):
    """`words` has a row for each: its head, whether it is the target, and its traits.

    Each of the `answers` is a span and a role, by their numbers.
    """

    row: int
    words: Integers
    frame: int
    answers: list[tuple[int, int]]
    exemplar: bool


class Batch(NamedTuple):
    """`answers` has rows of a window, a span and a role."""

    windows: Windows
    frames: Frames
    answers: Tensor


class Course:
    """All the lessons, and the tables of traits that they are frequent enough to fill."""

    def __init__(
        self,
        annotations: Sequence[Annotation],
        sentences: Sentences,
        roles: Mapping[str, Sequence[Role]],
        encoder: Encoder,
    ) -> None:
        met: dict[str, int] = defaultdict(count().__next__)
        numbers = {name: number for number, name in enumerate(roles)}
        made = (
            _lesson(annotation, sentences, roles[frame], numbers[frame], met)
            for annotation in progress(annotations, "Preparing the sentences")
            if (frame := annotation.example.frame or "") in roles
        )
        self.lessons = [lesson for lesson in made if lesson]
        counts = np.bincount(np.concatenate([x.words[:, 2:].ravel() for x in self.lessons]))
        frequent = np.argsort(-counts, kind="stable")[:_MOST_WORD_TRAITS]
        self._renumbered = np.zeros(len(counts), np.int64)
        self._renumbered[frequent] = np.arange(len(frequent)) + 1
        listed, names = list(roles.values()), list(met)
        answered = Counter((x.frame, role) for x in self.lessons for _, role in x.answers)
        traits: Counter[str] = Counter()
        for (number, role), times in answered.items():
            traits.update(dict.fromkeys(listed[number][role].traits, times))
        self.inputs = Inputs(
            numbered([names[number] for number in frequent]),
            numbered([trait for trait, _ in traits.most_common(_MOST_ROLE_TRAITS)]),
            TextSpace.fit([t for some in listed for role in some for t in role.texts], encoder),
        )
        self._frames = self.inputs.frames(listed, encoder)
        self._sentences = sentences

    def batch(self, lessons: Sequence[Lesson], device: str) -> Batch:
        words = np.stack([lesson.words for lesson in lessons])
        rows = np.array([lesson.row for lesson in lessons])[:, None] + np.arange(words.shape[1])
        columns = (
            self._sentences.vectors(rows),
            self._renumbered[words[..., 2:]],
            words[..., 0],
            words[..., 1],
        )
        vectors, traits, heads, targets = (torch.from_numpy(c).to(device) for c in columns)
        frames = torch.tensor([lesson.frame for lesson in lessons])
        most = int(self._frames.present[frames].sum(1).max())
        answers = [(n, *answer) for n, lesson in enumerate(lessons) for answer in lesson.answers]
        return Batch(
            Windows(vectors, traits, heads.long(), targets.bool()),
            Frames(*(column[frames, :most].to(device) for column in self._frames)),
            torch.tensor(answers, dtype=torch.long, device=device).reshape(-1, 3),
        )


def batches(lessons: Sequence[Lesson], random: np.random.Generator) -> Iterator[list[Lesson]]:
    """Only windows of one length go together, so no word is padding."""
    by_length = defaultdict(list)
    for number in random.permutation(len(lessons)):
        by_length[len(lessons[number].words)].append(lessons[number])
    made = []
    for length, some in by_length.items():
        parts = -(-len(some) * max(length, 15) // _WORDS_PER_BATCH)
        made += [some[part::parts] for part in range(parts)]
    return (made[number] for number in random.permutation(len(made)))


def _lesson(
    annotation: Annotation,
    sentences: Sentences,
    roles: Sequence[Role],
    frame: int,
    traits: dict[str, int],
) -> Lesson | None:
    parse, row = sentences.parses[annotation.example.text]
    if not (target := parse.covering(annotation.example.offsets)):
        return None
    words = window(parse, target)
    names, answers = [role.name for role in roles], {}
    for element in annotation.example.elements:
        covered = parse.covering(element.offsets)
        if element.name in names and covered and covered[0] in words and covered[-1] in words:
            first, last = covered[0] - words.start, covered[-1] - words.start
            answers[first * len(words) - first * (first + 1) // 2 + last] = names.index(
                element.name
            )
    numbers = np.reshape([traits[t] for t in word_traits(parse, target, words)], (-1, TRAITS))
    table = np.column_stack([local_heads(parse, words), np.isin(words, target), numbers])
    exemplar = not annotation.document
    return Lesson(row + words.start, table.astype(np.int32), frame, [*answers.items()], exemplar)
