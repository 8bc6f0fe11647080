"""`fnexpand evaluate`."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from fnexpand.cli.options import format_option
from fnexpand.cli.output import print_records
from fnexpand.cli.train import training_options
from fnexpand.files import atomic_write
from fnexpand.records import DEFAULT_MODEL

Records = Sequence[Mapping[str, Any]]
#: A suite's records, and the columns of each table that shows them.
Results = tuple[Records, Sequence[Sequence[str]]]


@click.command()
@click.argument(
    "suite",
    type=click.Choice(
        ["real", "heldout", "paper", "fulltext", "elements", "speed"], case_sensitive=False
    ),
)
@click.option(
    "--from",
    "table",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="For real: your own table of lu, frame, also and sentence.",
)
@click.option(
    "--model",
    metavar="NAME|DIR",
    help=f"For real, elements and speed: the scorer.  [default: {DEFAULT_MODEL}]",
)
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
@click.option(
    "--runs",
    type=click.IntRange(min=1),
    metavar="N",
    help="For paper: train so many times, and give the means.  [default: 1]",
)
@click.option(
    "--anomalies",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="For paper: your own anomalous LUs, in a glossary as for `assign --from`.",
)
@click.option(
    "--framenet-plus",
    type=click.Path(exists=True, path_type=Path),
    help="For paper: FrameNet+, as FrameNet XML or a table of frame, lu and example.",
)
@format_option()
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Also save the records, each query's prediction and plots there.",
)
def evaluate(suite: str, format: str, output: Path | None, **options: Any) -> None:
    """Measure a scorer or a recipe.

    \b
    real      Words in real text that FrameNet lacks, and new senses of known ones.
    heldout   FrameNet's words: trains without a tenth of the lemmas and frames.
    paper     Yong and Torrent's tables and curves, beside one of our recipes.
    fulltext  Known words and new senses: trains without the test documents.
    elements  Frame elements in the test documents, given the target and its frame.
    speed     A scorer, with its start and memory, beside spaCy and BERT.
    """
    if suite != "heldout" and len(options["seeds"]) > 1:
        raise click.UsageError(f"{suite} takes one --seed.")
    for name in () if suite == "paper" else ("runs", "anomalies", "framenet_plus"):
        if options.pop(name) is not None:
            raise click.UsageError(f"--{name.replace('_', '-')} goes with the suite paper.")
    if suite != "real" and options.pop("table") is not None:
        raise click.UsageError("--from goes with the suite real.")
    if suite not in ("real", "elements", "speed") and options.pop("model") is not None:
        raise click.UsageError("--model goes with the suites real, elements and speed.")
    if output:
        output.mkdir(parents=True, exist_ok=True)
    suites: dict[str, Callable[..., Results]] = {
        "real": _real,
        "heldout": _heldout,
        "paper": _paper,
        "fulltext": _fulltext,
        "elements": _elements,
        "speed": _speed,
    }
    records, tables = suites[suite](output, **options)
    _save(records, output, f"{suite}.jsonl")
    if format == "jsonl":
        print_records(records, format, ())
        return
    keys = set.intersection(*map(set, tables))
    for number, columns in enumerate(tables):
        filled = [r for r in records if any(r.get(name) is not None for name in {*columns} - keys)]
        click.echo(nl=number > 0)
        print_records(filled or records, format, columns)


def _real(output: Path | None, table: Path | None, model: str | None, **options: Any) -> Results:
    from fnexpand.evaluation import real

    if options["encoder"]:
        raise click.UsageError("real takes no --encoder. Leave it out.")
    scorer, device = model or options["recipe"], options["device"] or "cpu"
    records, predictions = real.run(table, scorer, options["framenet"], device)
    _save(predictions, output, "real-predictions.jsonl")
    return records, real.TABLES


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


def _paper(
    output: Path | None,
    seeds: tuple[int, ...],
    runs: int | None,
    anomalies: Path | None,
    framenet_plus: Path | None,
    encoder: str | None,
    **options: Any,
) -> Results:
    """A --recipe of the paper's kind is what is measured. One of ours is what stands beside it."""
    from fnexpand.english.glossary import read_entries
    from fnexpand.research.yong_torrent import plots, suite
    from fnexpand.scoring.ranker.recipe import RECIPES, RankerRecipe
    from fnexpand.scoring.sdec.recipe import PAPER, PaperRecipe
    from fnexpand.training.recipes import load_recipe

    own = read_entries(anomalies) if anomalies else []
    release, given, device = _inputs(**options, encoder=None)
    name, beside = options["recipe"], (DEFAULT_MODEL, RECIPES[DEFAULT_MODEL])
    if isinstance(given, RankerRecipe):
        name, beside = PAPER, (Path(name).name, given)
    recipe = load_recipe(name, encoder)
    assert isinstance(recipe, PaperRecipe)
    seed, runs = seeds[0], runs or 1
    results = suite.run(
        release, recipe, beside, seed=seed, runs=runs, device=device, own=own, plus=framenet_plus
    )
    origin = {"seed": seed, "runs": runs, "encoder": recipe.encoder.name}
    records = [record | origin for record in suite.summarise(results)]
    _save(suite.predictions(results), output, "paper-predictions.jsonl")
    if output:
        plots.save_plots(results, output)
    click.echo("\n".join(suite.notes(records, recipe, runs)), err=True)
    filled = {name for record in records for name, value in record.items() if value is not None}
    parts = (suite.CLUSTERING, suite.DETECTION)
    return records, [[*suite.KEYS, *(name for name in part if name in filled)] for part in parts]


def _fulltext(output: Path | None, seeds: tuple[int, ...], **options: Any) -> Results:
    from fnexpand.evaluation import fulltext
    from fnexpand.scoring.ranker.recipe import RankerRecipe

    release, recipe, device = _inputs(**options)
    if not isinstance(recipe, RankerRecipe):
        raise click.UsageError("The paper recipe has no step for known words. Give one of ours.")
    records, predictions = fulltext.run(release, recipe, seeds[0], device)
    _save(predictions, output, "fulltext-predictions.jsonl")
    return records, [fulltext.COLUMNS]


def _elements(
    output: Path | None, model: str | None, recipe: str, seeds: tuple[int, ...], **options: Any
) -> Results:
    """A labeller that exists is measured as it is. A --recipe or a --seed trains another."""
    from fnexpand.elements.model import labeller_file, read_labeller
    from fnexpand.encoders.runtime import training_device
    from fnexpand.evaluation import elements
    from fnexpand.lexicon.lexicon import Lexicon
    from fnexpand.training.elements.labeller import train_labeller
    from fnexpand.training.elements.recipe import ElementsRecipe
    from fnexpand.training.recipes import load_any_recipe

    if options["encoder"]:
        raise click.UsageError("elements takes no --encoder. Leave it out.")
    source = click.get_current_context().get_parameter_source
    given = {name for name in ("recipe", "seeds") if source(name) != ParameterSource.DEFAULT}
    if "recipe" in given:
        if model or not isinstance(wanted := load_any_recipe(recipe), ElementsRecipe):
            raise click.UsageError(
                'elements takes a --model, or a labeller\'s --recipe, as in {"base": "elements"}.'
            )
        labeller = None
    else:
        labeller = read_labeller(labeller_file(model or DEFAULT_MODEL))
        wanted = ElementsRecipe.from_json(dict(labeller.recipe))
    if "seeds" in given and seeds[0] != wanted.seed:
        labeller, wanted = None, replace(wanted, seed=seeds[0])
    lexicon = Lexicon(options["framenet"])
    labeller = labeller or train_labeller(lexicon, wanted, training_device(options["device"]))
    records, predictions = elements.run(lexicon, labeller, options["device"] or "cpu")
    _save(predictions, output, "elements-predictions.jsonl")
    return records, elements.TABLES


def _speed(output: Path | None, model: str | None, device: str | None, **others: Any) -> Results:
    from fnexpand.evaluation import speed

    for name in ("framenet", "encoder"):
        if others[name]:
            raise click.UsageError(f"speed takes no --{name}. Leave it out.")
    return speed.measure(model=model or others["recipe"], device=device or "cpu"), [speed.COLUMNS]


def _inputs(
    recipe: str, encoder: str | None, framenet: str | None, device: str | None
) -> tuple[Any, Any, str]:
    from fnexpand.encoders.runtime import training_device
    from fnexpand.lexicon.locate import framenet_root
    from fnexpand.lexicon.release import Release
    from fnexpand.training.recipes import load_recipe

    return Release(framenet_root(framenet)), load_recipe(recipe, encoder), training_device(device)


def _save(records: Iterable[Mapping[str, Any]], folder: Path | None, name: str) -> None:
    if folder:
        with atomic_write(folder / name) as file:
            file.writelines(json.dumps(record) + "\n" for record in records)
