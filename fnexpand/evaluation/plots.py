"""The plots that `heldout` saves."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure
from sklearn.metrics import roc_curve

from fnexpand.evaluation.heldout import Prediction
from fnexpand.evaluation.metrics import reliability
from fnexpand.evaluation.summary import by_condition, is_right
from fnexpand.files import atomic_write

# The accuracy of fewer answers than this is mostly noise.
_FEWEST = 10


def save_plots(predictions: Sequence[Prediction], folder: Path) -> None:
    curves: dict[str, dict[str, Sequence[Sequence[float]]]] = {"reliability": {}, "roc": {}}
    for condition, some in by_condition(predictions).items():
        bins = reliability([p.answer.confidence for p in some], list(map(is_right, some)))
        curves["reliability"][condition] = [point for count, *point in bins if count >= _FEWEST]
        wrongly, rightly, _ = roc_curve(
            [p.anomalous for p in some], [p.answer.anomaly_score for p in some]
        )
        curves["roc"][condition] = list(zip(wrongly, rightly, strict=True))
    for name, style, x, y in (
        ("reliability", "o-", "Confidence", "Share of first frames that are right"),
        ("roc", "-", "Share of normal words flagged", "Share of anomalies caught"),
    ):
        figure = Figure((5, 4.6), layout="constrained")
        axes = figure.subplots()
        axes.plot([0, 1], [0, 1], ":", color="grey")
        for condition, points in curves[name].items():
            axes.plot(
                *zip(*points, strict=True), style, label=condition, markersize=3, linewidth=1.2
            )
        axes.set(xlabel=x, ylabel=y, xlim=(0, 1), ylim=(0, 1))
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False, loc="lower right")
        with atomic_write(folder / f"{name}.png", "wb") as file:
            figure.savefig(file, format="png", dpi=110)
