"""`fnexpand analyze`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from fnexpand.cli.options import device_option, expansion_option, format_option, framenet_option
from fnexpand.cli.output import print_records
from fnexpand.files import check_writable
from fnexpand.records import DEFAULT_ENCODERS

_MEASURES = ("grouping", "silhouette", "add", "cdd", "groups", "points")
_PAIRS = ("distance_together", "distance_apart", "overlap_together", "overlap_apart")
#: The columns of each kind of record.
_TABLES = {
    "summary": ("encoder", *_MEASURES),
    "extreme": ("encoder", "end", "name", "add", "cdd", "sentences"),
    "test": ("encoder", "variant", *_MEASURES),
    "prediction": ("system", "micro_f1", "macro_f1", "sentences"),
    "cooccurrence": ("encoder", "variant", *_PAIRS),
}


@click.command()
@click.option(
    "--encoder",
    "encoders",
    multiple=True,
    default=DEFAULT_ENCODERS,
    show_default=True,
    metavar="NAME|DIR",
    help="A sentence encoder, or a scorer for its own space. Repeat it to compare several.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Also write an HTML report, with a map of the frames.",
)
@click.option(
    "--proposals",
    type=click.Path(exists=True, dir_okay=False),
    help="A file from `fnexpand propose`, whose words are put on the report's map.",
)
@click.option(
    "--fine-tune",
    is_flag=True,
    help="Also measure on a fifth of the documents, after training on the others. This is slow.",
)
@framenet_option
@expansion_option
@device_option
@format_option()
def analyze(
    encoders: tuple[str, ...],
    output: Path | None,
    proposals: str | None,
    format: str,
    **options: Any,
) -> None:
    """Measure how frames lie in an embedding space.

    The silhouette runs from -1 to 1, and is above 0 where the sentences of a group lie together.
    ADD and CDD are the mean and the largest distance within a group.
    """
    if proposals and not output:
        raise click.UsageError("--proposals are shown in the report. Add -o report.html.")
    if output and output.suffix.lower() not in (".html", ".htm"):
        raise click.UsageError(f"The report is an HTML page. Give -o {output.stem}.html.")
    if output and not output.parent.is_dir():
        raise click.UsageError(f"The folder {output.parent} does not exist. Create it first.")
    if output:
        check_writable(output.parent)

    from fnexpand.research.frame_space.study import analyze

    analysis = analyze(encoders, proposals=proposals or (), **options)
    if output:
        analysis.save(output)
    if format == "jsonl":
        print_records(analysis.records, format, ())
    else:
        records = [*analysis.records, *_extremes(analysis.records)]
        for number, (kind, columns) in enumerate(_TABLES.items()):
            if rows := [record for record in records if record["kind"] == kind]:
                click.echo(nl=number > 0)
                print_records(rows, format, columns)
    if output:
        click.echo(f"The report is in {output}.", err=True)


def _extremes(records: Sequence[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for record in records:
        if record["kind"] == "summary" and record["grouping"] == "frame":
            for end in ("tightest", "loosest"):
                keys = {"kind": "extreme", "encoder": record["encoder"], "end": end}
                yield from (keys | frame for frame in record[end])
