"""Break down the predictions that `fnexpand evaluate heldout -o DIR` saved, for the model card."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from fnexpand.cli.output import print_records
from fnexpand.evaluation.metrics import share

GROUPS: dict[str, Callable[[dict[str, Any]], bool]] = {
    "all": lambda p: True,
    "nouns": lambda p: p["lu"].endswith(".n"),
    "verbs": lambda p: p["lu"].endswith(".v"),
    "adjectives": lambda p: p["lu"].endswith(".a"),
    "adverbs": lambda p: p["lu"].endswith(".adv"),
    "several words": lambda p: " " in p["lu"],
    "not in WordNet": lambda p: not p["in_wordnet"],
    "confidence of 0.9 or more": lambda p: p["confidence"] >= 0.9,
}


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--condition", default="sentence", show_default=True)
def main(folder: Path, condition: str) -> None:
    with (folder / "heldout-predictions.jsonl").open(encoding="utf-8") as lines:
        asked = [p for p in map(json.loads, lines) if p["condition"] == condition]
    records = []
    for name, belongs in GROUPS.items():
        some = [p for p in asked if belongs(p) and not p["anomalous"]]
        records.append(
            {
                "words": name,
                "count": len(some),
                "top1": share([p["candidates"][0]["frame"] == p["true_frame"] for p in some]),
                "flagged": share([p["status"] == "anomalous" for p in some]),
            }
        )
    print_records(records, "table", list(records[0]))


if __name__ == "__main__":
    main()
