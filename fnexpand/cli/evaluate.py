"""`fnexpand evaluate`."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from fnexpand.cli.options import format_option
from fnexpand.cli.output import print_records
from fnexpand.cli.train import training_options
from fnexpand.files import atomic_write

Records = Sequence[Mapping[str, Any]]
#: A suite's records, and the columns of each table that shows them.
Results = tuple[Records, Sequence[Sequence[str]]]


@click.command()
@click.argument("suite", type=click.Choice(["heldout", "fulltext", "speed"], case_sensitive=False))
@click.option(
    "--seed",
    "seeds",
    type=int,
    multiple=True,
    default=[1],
    show_default=True,
    help="What to hold out. Repeat it for the mean of several in heldout.",
)
@training_options
@format_option()
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Also save the records, each query's prediction and plots there.",
)
def evaluate(suite: str, format: str, output: Path | None, **options: Any) -> None:
    """Measure a recipe.

    \b
    heldout   New words: trains without a tenth of the lemmas and frames.
    fulltext  Known words and new senses: trains without the test documents.
    speed     The shipped scorer of that recipe, beside spaCy and BERT.
    """
    if suite != "heldout" and len(options["seeds"]) > 1:
        raise click.UsageError(f"{suite} takes one --seed.")
    if output:
        output.mkdir(parents=True, exist_ok=True)
    suites: dict[str, Callable[..., Results]] = {
        "heldout": _heldout,
        "fulltext": _fulltext,
        "speed": _speed,
    }
    records, tables = suites[suite](output, **options)
    _save(records, output, f"{suite}.jsonl")
    for number, columns in enumerate(tables if format == "table" else tables[:1]):
        click.echo(nl=number > 0)
        print_records(records, format, columns)


def _heldout(output: Path | None, seeds: tuple[int, ...], **options: Any) -> Results:
    from fnexpand.evaluation import heldout, plots, summary

    release, recipe, device = _inputs(**options)
    runs = list(heldout.run(release, recipe, seeds, device))
    records = [record for run in runs for record in summary.summarise(run)]
    predictions = ({"seed": run.seed, **p.to_json()} for run in runs for p in run.predictions)
    _save(predictions, output, "heldout-predictions.jsonl")
    if output:
        plots.save_plots([prediction for run in runs for prediction in run.predictions], output)
    return [*records, *(summary.means(records) if len(runs) > 1 else ())], summary.TABLES


def _fulltext(output: Path | None, seeds: tuple[int, ...], **options: Any) -> Results:
    from fnexpand.evaluation import fulltext

    release, recipe, device = _inputs(**options)
    records, predictions = fulltext.run(release, recipe, seeds[0], device)
    _save(predictions, output, "fulltext-predictions.jsonl")
    return records, [fulltext.COLUMNS]


def _speed(output: Path | None, recipe: str, device: str | None, **_: Any) -> Results:
    from fnexpand.evaluation import speed

    return speed.measure(model=recipe, device=device or "cpu"), [speed.COLUMNS]


def _inputs(recipe: str, framenet: str | None, device: str | None) -> tuple[Any, Any, str]:
    from fnexpand.lexicon.locate import framenet_root
    from fnexpand.lexicon.release import Release
    from fnexpand.model.recipe import load_recipe
    from fnexpand.model.runtime import training_device

    return Release(framenet_root(framenet)), load_recipe(recipe), training_device(device)


def _save(records: Iterable[Mapping[str, Any]], folder: Path | None, name: str) -> None:
    if folder:
        with atomic_write(folder / name) as file:
            file.writelines(json.dumps(record) + "\n" for record in records)
