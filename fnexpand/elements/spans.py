"""Every span of a window is a candidate. This says how well each fits the parse."""

from functools import cache

import torch
from torch import Tensor

_WIDTHS = torch.tensor([1, 2, 3, 4, 6, 9, 14, 22])
_SIZES = (len(_WIDTHS) + 1, 4 * 3 * 3, 9, 9 * 3 * 3)
#: How many different marks `describe` gives.
MARKS = sum(_SIZES)


@cache
def all_spans(words: int) -> Tensor:
    """(2, spans): the first and the last word of each."""
    with torch.inference_mode(False):
        return torch.triu_indices(words, words)


def describe(heads: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    """Each span's highest word, (windows, spans), and its marks, (windows, spans, 4).

    `heads` and `targets` have a row for each window. A root heads itself.
    """
    words = heads.shape[1]
    first, last = all_spans(words).to(heads.device)
    places = torch.arange(words, device=heads.device)
    arcs = (heads[:, :, None] == places) & (heads != places)[:, :, None]
    sums = torch.nn.functional.pad(arcs.cumsum(1).cumsum(2), (1, 0, 1, 0))

    def hanging(start: Tensor | int, end: Tensor | int) -> Tensor:
        """How many of the words from `start` up to `end` have their head in the span."""
        start, end = start + 0 * first, end + 0 * first
        return (
            sums[:, end, last + 1]
            - sums[:, start, last + 1]
            - sums[:, end, first]
            + sums[:, start, first]
        )

    roots = (last + 1 - first - hanging(first, last + 1) - 1).clamp(max=3)
    cut = hanging(0, first).clamp(max=2) * 3 + hanging(last + 1, words).clamp(max=2)
    start = targets.int().argmax(1, keepdim=True)
    end = words - 1 - targets.flip(1).int().argmax(1, keepdim=True)
    place = torch.where(
        last < start,
        (start - last > 1).long(),
        torch.where(first > end, 2 + (first - end > 1), 4 + (first < start) + 2 * (last > end)),
    )
    width = torch.bucketize(last + 1 - first, _WIDTHS.to(heads.device)).expand_as(place)
    marks = torch.stack([width, roots * 9 + cut, place, place * 9 + cut], 2)
    marks += torch.tensor((0, *_SIZES[:-1]), device=heads.device).cumsum(0)
    return _highest(heads)[:, first, last], marks


def _highest(heads: Tensor) -> Tensor:
    """(windows, first, last). Depths come from doubling each word's jump towards its root."""
    words = heads.shape[1]
    places = torch.arange(words, device=heads.device)
    depths = (heads != places).long()
    for _ in range(words.bit_length()):
        depths, heads = depths + depths.gather(1, heads), heads.gather(1, heads)
    order = torch.where(places >= places[:, None], (depths * words + places)[:, None], words**2)
    return order.cummin(2).values % words
