"""`fnexpand assign`."""

from dataclasses import asdict

import click

from fnexpand.cli.options import format_option, scorer_options
from fnexpand.cli.output import print_records

_COLUMNS = ("lu", "status", "frame", "confidence", "anomaly_score", "candidates", "neighbours")
#: How many candidates and neighbours fit a table's row.
_SHOWN = 3


@click.command()
@click.argument("lu", required=False)
@click.option("-d", "--definition", default="", metavar="TEXT", help="What the word means.")
@click.option(
    "-e",
    "--example",
    "examples",
    multiple=True,
    metavar="SENTENCE",
    help="A sentence with the word, which may be marked [like this]. Repeatable.",
)
@click.option(
    "--from",
    "glossary",
    type=click.Path(exists=True, dir_okay=False),
    help="Entries as CSV, TSV or JSON Lines, with the fields lu, definition and example.",
)
@click.option("--encoding", default="utf-8", show_default=True, help="The encoding of that file.")
@scorer_options
@format_option()
def assign(
    lu: str | None,
    definition: str,
    examples: tuple[str, ...],
    glossary: str | None,
    encoding: str,
    *,
    model: str,
    framenet: str | None,
    expansion: tuple[str, ...],
    anomaly_recall: float,
    batch_size: int,
    device: str,
    format: str,
) -> None:
    """Place a word, or each entry of a glossary, in a frame.

    LU is a word and its part of speech, such as snarf.v or "spin up.v". The word alone is enough;
    a definition or an example makes the answer better.
    """
    if glossary and (lu or definition or examples):
        raise click.UsageError("Give either an LU, with any -d and -e, or --from FILE.")
    if not glossary and lu is None:
        raise click.UsageError("Give an LU such as snarf.v, or --from FILE.")

    from fnexpand.english.entries import make_entry
    from fnexpand.english.glossary import read_entries
    from fnexpand.reader import ExpandedFramenetReader

    if glossary:
        entries = read_entries(glossary, encoding=encoding)
    else:
        entries = [make_entry(lu or "", definition, examples)]
    reader = ExpandedFramenetReader(framenet, model=model, device=device)
    if expansion:
        reader = reader.with_expansion(expansion)
    answers = reader.assign_many(entries, anomaly_recall=anomaly_recall, batch_size=batch_size)
    records = [asdict(answer) for answer in answers]
    for record in records:
        del record["vector"], record["sense"]
        if format == "table":
            del record["candidates"][_SHOWN:], record["neighbours"][_SHOWN:]
    print_records(records, format, _COLUMNS)
