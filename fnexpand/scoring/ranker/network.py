"""A small network that weighs the evidence. It knows no frame, and so serves new ones too."""

import torch
from torch import Tensor, nn

from fnexpand.scoring.layers import RivalLayer, Standardise

_HIDDEN = 64
_SENSE_HIDDEN = 32


class FrameRanker(nn.Module):
    def __init__(self, frame_features: int, sense_features: int) -> None:
        super().__init__()
        self.frame_scale = Standardise(frame_features)
        self.sense_scale = Standardise(sense_features)
        self.sense = RivalLayer(sense_features, _SENSE_HIDDEN)
        self.attention = nn.Linear(_SENSE_HIDDEN, 1)
        self.frame = RivalLayer(frame_features + _SENSE_HIDDEN + 1, _HIDDEN)
        self.rivals = RivalLayer(_HIDDEN, _HIDDEN)
        self.score = nn.Linear(_HIDDEN, 1)
        self.verdict = nn.Sequential(
            nn.Linear(_HIDDEN + 2, _SENSE_HIDDEN), nn.SiLU(), nn.Linear(_SENSE_HIDDEN, 2)
        )

    def forward(self, by_frame: Tensor, by_sense: Tensor, owners: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of each candidate and then of all other frames, and that of an anomaly."""
        senses = self.sense(self.sense_scale(by_sense))
        # Each candidate attends to the senses that suit it.
        weights = torch.exp(8 * torch.tanh(self.attention(senses) / 8))
        weighted = torch.cat([weights * senses, weights], 2)
        sums = weighted.new_zeros(len(by_frame), *weighted.shape[1:]).index_add(0, owners, weighted)
        total = sums[..., -1:] + 0.01
        features = torch.cat(
            [self.frame_scale(by_frame), sums[..., :-1] / total, total.log() / 2], 2
        )
        hidden = self.frame(features)
        hidden = hidden + self.rivals(hidden)
        scores = self.score(hidden)
        shares = scores.softmax(1)
        summary = torch.cat([(shares * hidden).sum(1), scores.logsumexp(1) / 4, shares.amax(1)], 1)
        other, anomaly = self.verdict(summary).unbind(1)
        return torch.cat([scores[..., 0], other[:, None]], 1), anomaly
