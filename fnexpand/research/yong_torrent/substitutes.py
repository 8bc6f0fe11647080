"""Words that could stand beside a target, which the baseline of Arefyev et al. clusters by."""

from collections.abc import Sequence

import torch

from fnexpand.encoders.pretrained import EncoderSpec, load_network
from fnexpand.encoders.transformer import Encoder
from fnexpand.lexicon.names import lemma
from fnexpand.records import Entry, Example
from fnexpand.scoring.ranker.recipe import BERT

# Always BERT: neither ELMo's usual files nor a sentence encoder can predict a word.
_SPEC = EncoderSpec(BERT[0], (12,), BERT[1], "all")
_PATTERN, _MASK = " and also ", "[MASK]"
_SUBSTITUTES = 40
_BATCH = 1024


@torch.inference_mode()
def substitutes(entries: Sequence[Entry], device: str) -> list[list[int]]:
    """The word pieces that best fill "TARGET and also ___" in each entry's first sentence."""
    _SPEC.fetch()
    encoder = Encoder(_SPEC, device=device, cache=True, masks=True)
    states = torch.from_numpy(encoder.words([_gapped(entry) for entry in entries]))
    head = load_network(_SPEC, "BertForMaskedLM").cls
    best = (head(batch).topk(_SUBSTITUTES).indices for batch in states.split(_BATCH))
    return [pieces for batch in best for pieces in batch.tolist()]


def _gapped(entry: Entry) -> Example:
    before, after = lemma(entry.lu), "."
    for example in entry.examples[:1]:
        end = example.offsets[-1][1]
        before, after = example.text[:end], example.text[end:]
    start = len(before + _PATTERN)
    return Example(before + _PATTERN + _MASK + after, ((start, start + len(_MASK)),))
