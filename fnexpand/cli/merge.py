"""`fnexpand merge`."""

import math
from typing import TYPE_CHECKING

import click

from fnexpand.cli.options import expansion_option, framenet_option

if TYPE_CHECKING:
    from fnexpand.proposals.merging.agreement import Agreement


@click.command()
@click.argument(
    "files", metavar="FILE FILE...", nargs=-1, type=click.Path(exists=True, dir_okay=False)
)
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="FILE",
    help="The .jsonl, .csv or .xlsx file to write. It may be one of those that are merged.",
)
@framenet_option
@expansion_option
def merge(
    files: tuple[str, ...], output: str, framenet: str | None, expansion: tuple[str, ...]
) -> None:
    """Join proposal files, and say how far their reviewers agree.

    The files may be of one corpus or of several, and no occurrence counts twice. A proposal on
    which they differ is left undecided, with each reviewer's opinion.
    """
    from fnexpand.lexicon.lexicon import Lexicon
    from fnexpand.proposals.decisions.opinions import is_disputed
    from fnexpand.proposals.merging.merge import merge_into

    if len(files) < 2:
        raise click.UsageError("Give two or more proposal files.")
    merged = merge_into(output, files, Lexicon(framenet, expansion))
    proposals = merged.file.proposals
    click.echo(
        f"{output}: {len(proposals):,} proposals; {sum(bool(p.decision) for p in proposals):,} "
        f"decided, {sum(map(is_disputed, proposals)):,} disputed."
    )
    for agreement in merged.agreements:
        click.echo(f"{' and '.join(agreement.files)}: {_described(agreement)}")
    for note in merged.notes:
        click.echo("".join(c if c.isprintable() else " " for c in note), err=True)


def _described(agreement: "Agreement") -> str:
    if not agreement.shared:
        return "no proposal is decided in both, so there is no agreement or kappa to give."
    kappa = "undefined, with one label" if math.isnan(agreement.kappa) else f"{agreement.kappa:.2f}"
    return (
        f"agreement {agreement.agreed / agreement.shared:.1%} ({agreement.agreed:,} of the "
        f"{agreement.shared:,} decided in both), Cohen's kappa {kappa}."
    )
