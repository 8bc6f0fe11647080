"""What each kind of evidence adds to a recipe, on the development seed.

The evidence is gathered once. For each row some of its columns are then taken away, and the ranker
is trained afresh. The 24 candidates are always those that all the evidence picks. The last row
keeps the first one's ranker, and makes all else again from encoders that are not quantised.
"""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click
import torch
from sklearn.metrics import roc_auc_score

from fnexpand.cli.output import print_records
from fnexpand.lexicon.locate import framenet_root
from fnexpand.lexicon.release import Release
from fnexpand.lexicon.wordnet import load_wordnet
from fnexpand.scoring.calibration import KINDS
from fnexpand.scoring.ranker.features import FeatureExtractor
from fnexpand.scoring.ranker.recipe import RankerRecipe
from fnexpand.scoring.ranker.views import Encoded
from fnexpand.scoring.training_set import read_training_set
from fnexpand.training import ranker as training
from fnexpand.training.examples import (
    ANOMALOUS,
    RankingExamples,
    answer,
    build_examples,
    train_ranker,
)
from fnexpand.training.recipes import load_recipe
from fnexpand.training.splits import Split, split

# These kinds blend the views, so they go wherever a view does.
BLENDS = "sdec reconstruction joint neighbours relations"
ROWS = {
    "everything": "",
    "no reconstruction error": "reconstruction",
    "no SDEC-AD": "sdec reconstruction",
    "separate views only": BLENDS,
    "those, less the context": f"{BLENDS} context",
    "those, less the definition": f"{BLENDS} definition",
    "those, less the word": f"{BLENDS} word",
    "those, less WordNet": f"{BLENDS} glosses relatives",
    "SDEC-AD alone": "context definition word glosses relatives overlap joint neighbours relations",
}


@click.command(help=__doc__)
@click.option(
    "--recipe",
    "name",
    default=str(Path(__file__).with_suffix(".json")),
    help="By default `fast` with half of its folds and exemplars, which takes half the time.",
)
def main(name: str) -> None:
    recipe = load_recipe(name)
    lexicon = read_training_set(Release(framenet_root()), exemplars=recipe.exemplars)
    held, encoded = split(lexicon, 0), training.encode(lexicon, recipe, load_wordnet(), "cpu")
    with tempfile.TemporaryDirectory() as folder:
        teaching, _ = training.inner_examples(held.training, encoded, recipe, Path(folder), "cpu")
    test, kinds = questions(held, encoded, recipe)

    records, rankers = [], {}
    for row, taken in ROWS.items():
        torch.manual_seed(0)
        rankers[row] = train_ranker(without(teaching, kinds, taken), recipe.mixer_epochs)
        logits, anomaly = answer(rankers[row], without(test, kinds, taken))
        records.append(measure(row, test, logits, anomaly))
        if not taken:
            # The same answers, with anomaly scores that have not learnt from held-out frames.
            errors = test.by_frame[:, 0, kinds[0].index("reconstruction")]
            best = logits[:, :-1].amax(1)
            records.append(measure("anomaly by the best frame's score", test, logits, -best))
            records.append(measure("anomaly by reconstruction error", test, logits, errors))
    print_records(records, "table", list(records[0]))

    exact = replace(
        recipe,
        context_encoder=replace(recipe.context_encoder, int8="none"),
        text_encoder=replace(recipe.text_encoder, int8="none"),
    )
    test, _ = questions(held, training.encode(lexicon, exact, load_wordnet(), "cpu"), exact)
    record = measure("everything, in fp32", test, *answer(rankers["everything"], test))
    print_records([record], "table", list(record))


def questions(
    held: Split, encoded: Encoded, recipe: RankerRecipe
) -> tuple[RankingExamples, Sequence[list[str]]]:
    """The evidence for the split's queries, and the kind of each of its columns."""
    core = training.fit_core(held.training, encoded, recipe, "cpu")
    extractor = FeatureExtractor(core.memory, core.sdec, encoded.wordnet)
    one = [encoded.views[held.normal[0].id]]
    kinds = extractor(one, core.space.place(one), [()]).kinds
    return build_examples(held, encoded, core.space, core.memory, extractor, sentences=4), kinds


def without(examples: RankingExamples, kinds: Sequence[list[str]], taken: str) -> RankingExamples:
    frames, senses = ([set(taken.split()).isdisjoint(k.split()) for k in some] for some in kinds)
    return replace(
        examples, by_frame=examples.by_frame[..., frames], by_sense=examples.by_sense[..., senses]
    )


def measure(
    row: str, test: RankingExamples, logits: torch.Tensor, anomaly: torch.Tensor
) -> dict[str, object]:
    record: dict[str, object] = {"evidence": row}
    right, anomalous = logits[:, :-1].argmax(1) == test.answers, test.answers == ANOMALOUS
    for number, kind in enumerate(KINDS):
        rows = (test.kinds == number) & test.plain
        record[f"{kind} top1"] = right[rows & ~anomalous].float().mean().item()
        record[f"{kind} auroc"] = float(roc_auc_score(anomalous[rows], anomaly[rows]))
    return record


if __name__ == "__main__":
    main()
