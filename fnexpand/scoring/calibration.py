"""What turns a scorer's raw numbers into confidences and a threshold."""

from dataclasses import dataclass

import numpy as np

from fnexpand.errors import InputError
from fnexpand.records import Pooling

#: The kinds of input. Each has a calibration of its own.
KINDS = ("word", "sentence", "entry")
PERCENTILES = np.linspace(0, 1, 101)


@dataclass(frozen=True)
class Calibration:
    """By kind of input: a temperature, and the percentiles of the anomalies' scores.

    The percentiles of "many" are those of the mean over many sentences, and `pooled_confidence`
    weighs `pooling.features`.
    """

    temperatures: dict[str, float]
    percentiles: dict[str, list[float]]
    pooled_confidence: list[float]

    @classmethod
    def neutral(cls) -> "Calibration":
        """For a scorer whose numbers are to be taken as they are."""
        percentiles = {kind: PERCENTILES.tolist() for kind in (*KINDS, "many")}
        return cls(dict.fromkeys(KINDS, 1.0), percentiles, [0.0, 0.0])

    def threshold(self, kind: str, recall: float) -> float:
        """τ: the score that this share of anomalies lie above."""
        if not 0 <= recall <= 1:
            raise InputError(f"anomaly_recall is a share from 0 to 1, and not {recall}.")
        return round(float(np.interp(1 - recall, PERCENTILES, self.percentiles[kind])), 4)

    def pooling(self, recall: float) -> Pooling:
        return {
            "threshold": self.threshold("sentence", recall),
            "pooled_threshold": self.threshold("many", recall),
            "confidence": self.pooled_confidence,
        }
