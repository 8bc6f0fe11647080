"""ROC and precision-recall curves of the anomaly scores, as in Figure 3 of the paper."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure
from sklearn.metrics import (
    average_precision_score,
    precision_recall_curve,
    roc_auc_score,
    roc_curve,
)

from fnexpand.files import atomic_write
from fnexpand.research.yong_torrent.suite import Result, first_runs

_NORMAL = {"seen": "the LUs of training", "heldout": "held-out words"}
_ANOMALOUS = {
    "frames": "LUs of held-out frames",
    "adjectives": "WordNet adjectives, presumed anomalous,",
    "own": "Your anomalies",
}


def save_plots(results: Sequence[Result], folder: Path) -> None:
    """One figure for each protocol and set of anomalies."""
    figures: dict[tuple[str, str], Figure] = {}
    for result in first_runs(results):
        system, protocol = result.outcome.system, result.task.protocol
        for name, anomalous, scores in result.rankings():
            if (protocol, name) not in figures:
                figures[protocol, name] = _empty(f"{_ANOMALOUS[name]} against {_NORMAL[protocol]}")
            roc, pr = figures[protocol, name].axes
            area = roc_auc_score(anomalous, scores)
            roc.plot(*roc_curve(anomalous, scores)[:2], label=f"{system} ({area:.2f})")
            precision, recall, _ = precision_recall_curve(anomalous, scores)
            area = average_precision_score(anomalous, scores)
            pr.step(recall[:-1], precision[:-1], where="post", label=f"{system} ({area:.2f})")
    for (protocol, name), figure in figures.items():
        for axes in figure.axes:
            axes.legend(frameon=False, fontsize="small")
        with atomic_write(folder / f"paper-{protocol}-{name}.png", "wb") as file:
            figure.savefig(file, format="png", dpi=100)


def _empty(title: str) -> Figure:
    figure = Figure((9, 4.4), layout="constrained")
    figure.suptitle(title)
    labels = [("False positive rate", "True positive rate"), ("Recall", "Precision")]
    for axes, (x, y) in zip(figure.subplots(1, 2), labels, strict=True):
        axes.set(xlabel=x, ylabel=y, xlim=(0, 1), ylim=(0, 1.01))
        axes.spines[["top", "right"]].set_visible(False)
    return figure
