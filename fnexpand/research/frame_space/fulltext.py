"""FrameNet's full text as distinct sentences, and the groups that they fall in."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import train_test_split

from fnexpand.errors import InputError
from fnexpand.lexicon.release import Release, Target
from fnexpand.scoring.training_set import bare_text

GROUPINGS = ("frame", "corpus", "document")


@dataclass(frozen=True)
class FullText:
    targets: Sequence[Target]

    @classmethod
    def of(cls, release: Release) -> "FullText":
        text = cls(list(release.targets()))
        if len(text.groups("frame")) < 2:
            raise InputError(
                f"{release.root} has no full text with frames in it, which is what `analyze` "
                "measures. Give a release with a fulltext folder, such as FrameNet 1.7."
            )
        return text

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each distinct sentence text, and its number."""
        return {t: n for n, t in enumerate(dict.fromkeys(t.example.text for t in self.targets))}

    @property
    def sentences(self) -> list[str]:
        return list(self.numbers)

    def groups(self, grouping: str) -> list[str]:
        return sorted({group_of(target, grouping) for target in self.targets})

    def membership(self, grouping: str, groups: Sequence[str] = ()) -> NDArray[np.bool_]:
        """(sentences, groups). The groups are this text's own, unless others are given."""
        columns = {name: number for number, name in enumerate(groups or self.groups(grouping))}
        member = np.zeros((len(self.numbers), len(columns)), bool)
        for target in self.targets:
            member[self.numbers[target.example.text], columns[group_of(target, grouping)]] = True
        return member

    def split(self, share: float) -> tuple["FullText", "FullText"]:
        """Most documents, and a fixed draw of the rest. A sentence of both goes to the second."""
        documents = self.groups("document")
        held = self._of(set(train_test_split(documents, test_size=share, random_state=0)[1]))
        texts = {bare_text(target.example) for target in held.targets}
        return FullText([t for t in self.targets if bare_text(t.example) not in texts]), held

    def _of(self, documents: Collection[str]) -> "FullText":
        return FullText([t for t in self.targets if group_of(t, "document") in documents])


def group_of(target: Target, grouping: str) -> str:
    return str(getattr(target, grouping)).removesuffix(".xml")
