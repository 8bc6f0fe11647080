"""A pretrained encoder together with what tuning changed in it, at a byte a weight."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import torch

from fnexpand.array_files import Table
from fnexpand.encoders.pretrained import EncoderSpec

_MIDDLE = 128


@dataclass(frozen=True)
class TunedSpec(EncoderSpec):
    """`changes` has each tuned parameter's change in whole steps, and `NAME.step` their size."""

    changes: Mapping[str, Table] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def between(cls, spec: EncoderSpec, before: Any, after: Any) -> "TunedSpec":
        """From two states of the spec's network."""
        changes = {}
        for name, tuned in after.items():
            change = (tuned - before[name]).cpu().numpy()
            if change.any():
                step = np.abs(change).max(-1, keepdims=True) / (_MIDDLE - 1) + 1e-12
                changes[name] = (np.round(change / step) + _MIDDLE).astype(np.uint8)
                changes[f"{name}.step"] = step
        return cls(**vars(spec), changes=changes)

    @cached_property
    def key(self) -> str:
        steps = (
            np.asarray(self.changes[n]).tobytes() for n in sorted(self.changes) if ".step" in n
        )
        return f"{super().key}-tuned-{zlib.crc32(b''.join(steps)):08x}"

    @torch.no_grad()
    def adjust(self, network: Any) -> None:
        for name, parameter in network.named_parameters():
            if name in self.changes:
                steps = np.asarray(self.changes[name], np.float32) - _MIDDLE
                parameter += torch.from_numpy(steps * self.changes[f"{name}.step"])
