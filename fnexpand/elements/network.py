"""The network that scores each span of a sentence for each element of a frame."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from fnexpand.elements.spans import MARKS, all_spans, describe
from fnexpand.elements.words import WORD_WIDTH

#: The width to which the vector of a name or a definition is cut.
TEXT_WIDTH = 64
_WIDTH = 192
_STATE = 160
_ROLE = 128
_PART = 96
_SPAN = 24
_NEVER = -1e4


class Windows(NamedTuple):
    """Windows of one length: (windows, words), and then a width for the first two."""

    vectors: Tensor
    traits: Tensor
    heads: Tensor
    targets: Tensor


class Frames(NamedTuple):
    """(frames, roles), and then the three texts' vectors, or the traits. Trait 0 is padding."""

    texts: Tensor
    traits: Tensor
    core: Tensor
    present: Tensor


class Scores(NamedTuple):
    """The logits of (windows, spans, roles), and those of each role's being unexpressed."""

    spans: Tensor
    absent: Tensor


class ElementNetwork(nn.Module):
    """No weight belongs to a place in a list of elements: a role's vector is made of its traits."""

    def __init__(self, word_traits: int, role_traits: int) -> None:
        super().__init__()
        self.role_traits = nn.EmbeddingBag(role_traits, _ROLE, mode="sum", padding_idx=0)
        self.role_texts = nn.Linear(3 * TEXT_WIDTH, _ROLE)
        self.role = _Residual(2 * _ROLE)
        self.word_traits = nn.EmbeddingBag(word_traits, _WIDTH, mode="sum", padding_idx=0)
        self.word = nn.Linear(WORD_WIDTH, _WIDTH)
        self.situation = nn.Linear(_WIDTH + _ROLE, _WIDTH)
        self.norm = nn.LayerNorm(_WIDTH)
        self.first = nn.LSTM(_WIDTH, _STATE, batch_first=True, bidirectional=True)
        self.tree = nn.Linear(2 * _STATE, 3 * _WIDTH)
        self.second = nn.LSTM(_WIDTH, _STATE, batch_first=True, bidirectional=True)
        self.parts = nn.Linear(2 * _STATE + _WIDTH, 3 * _PART + 3 * _SPAN)
        self.need = nn.Linear(2 * _STATE, 2 * _ROLE)
        self.query = nn.Linear(2 * _ROLE, 4 * _PART + 1)
        self.marks = nn.EmbeddingBag(MARKS, _SPAN, mode="sum")
        self.span = nn.Linear(_SPAN, 1)
        for table in (self.role_traits, self.word_traits, self.marks):
            table.weight.data *= 0.1

    def roles(self, frames: Frames) -> tuple[Tensor, Tensor]:
        """A vector for each role, among the others of its frame, and one for each frame."""
        traits = _summed(self.role_traits, frames.traits)
        alone = self._drop(traits + self.role_texts(frames.texts), 0.1)
        weights = (frames.core + 0.1) * frames.present
        whole = (weights[..., None] * alone).sum(1) / weights.sum(1, keepdim=True)
        return self.role(torch.cat([alone, whole[:, None].expand_as(alone)], 2)), whole

    def forward(self, windows: Windows, roles: Tensor, frames: Tensor) -> Scores:
        states, words = self._read(windows, frames)
        parts = self.parts(torch.cat([states, words], 2))
        wide, narrow = parts[..., : 3 * _PART], parts[..., 3 * _PART :].float()
        need = nn.functional.gelu(roles + self.need(_mean(states, windows.targets))[:, None])
        queries = self.query(need)
        starts, ends, tops = nn.functional.gelu(wide).chunk(3, 2)
        pairs = zip((starts, ends, tops, tops), queries[..., :-1].chunk(4, 2), strict=True)
        start, end, top, inner = ((part @ query.mT).float() for part, query in pairs)
        # What every word of a span adds is a difference of two running sums.
        running = (inner / 4).cumsum(1)
        start, end = start - running + inner / 4, end + running
        highest, marks = describe(windows.heads, windows.targets)
        first, last = all_spans(states.shape[1]).to(states.device)

        def by_span(at_start: Tensor, at_end: Tensor, at_top: Tensor) -> Tensor:
            tops = at_top.gather(1, highest[..., None].expand(-1, -1, at_top.shape[2]))
            return at_start.index_select(1, first) + at_end.index_select(1, last) + tops

        shape = by_span(*narrow.chunk(3, 2)) + _summed(self.marks, marks)
        any_role = 4 * self.span(shape.relu()).float() - 6
        return Scores(by_span(start, end, top) + any_role, queries[..., -1].float())

    def _read(self, windows: Windows, frames: Tensor) -> tuple[Tensor, Tensor]:
        """Along the words, then up and down the parse, and along the words again."""
        words = self.word(windows.vectors)
        situation = self.situation(torch.cat([_mean(words, windows.targets), frames], 1))
        words = self.norm(words + _summed(self.word_traits, windows.traits) + situation[:, None])
        own, down, up = self.tree(self.first(self._drop(words, 0.2))[0]).chunk(3, 2)
        arcs = nn.functional.one_hot(windows.heads, words.shape[1]).to(own.dtype)
        words = words + nn.functional.gelu(own + arcs @ down + arcs.mT @ up / 2)
        return self._drop(self.second(self._drop(words, 0.2))[0], 0.2), words

    def _drop(self, vectors: Tensor, share: float) -> Tensor:
        """One mask for a whole window, since drawing masks is slow on a CPU."""
        if not self.training:
            return vectors
        return vectors * nn.functional.dropout(torch.ones_like(vectors[:, :1]), share)


def log_probabilities(scores: Scores, present: Tensor) -> tuple[Tensor, Tensor]:
    """Two readings of the logits: which span a role has, and which role a span has.

    The last span, and the last role, stand for none.
    """
    logits = scores.spans + _NEVER * ~present[:, None]
    of_role = torch.cat([logits, scores.absent[:, None]], 1).log_softmax(1)
    return of_role, nn.functional.pad(logits, (0, 1)).log_softmax(2)


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.inner = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, width))

    def forward(self, vectors: Tensor) -> Tensor:
        added: Tensor = vectors + self.inner(vectors)
        return added


def _summed(table: nn.EmbeddingBag, rows: Tensor) -> Tensor:
    sums: Tensor = table(rows.flatten(0, 1)).unflatten(0, rows.shape[:2])
    return sums


def _mean(vectors: Tensor, chosen: Tensor) -> Tensor:
    return (vectors * chosen[..., None]).sum(1) / chosen.sum(1, keepdim=True)
