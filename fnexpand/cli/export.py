"""`fnexpand export`."""

from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from fnexpand.cli.options import frames_option, proposal_options
from fnexpand.cli.texts import proposals_from, text_options
from fnexpand.proposals.records import ProposalFile

if TYPE_CHECKING:
    from fnexpand.proposals.names import FrameNames
    from fnexpand.writer import Summary


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="DIR", help="The folder to write.")
@click.option("--force", is_flag=True, help="Replace an earlier export in that folder.")
@click.option("--merged", is_flag=True, help="Write the whole release with the new LUs in it.")
@click.option("--accepted-only", is_flag=True, help="Leave out the undecided proposals.")
@frames_option
@proposal_options
@text_options
def export(
    paths: tuple[str, ...],
    output: str,
    force: bool,
    merged: bool,
    accepted_only: bool,
    frames: str | None,
    **options: Any,
) -> None:
    """Write new LUs as FrameNet XML, from texts or from proposal files.

    PATH is a text file, a folder of them, or - for standard input; or else a .jsonl, .csv or
    .xlsx file from `fnexpand propose`, with the decisions made in it. Several of those are first
    joined, as by `fnexpand merge`.
    """
    from fnexpand import writer
    from fnexpand.lexicon.lexicon import Lexicon
    from fnexpand.proposals.names import FrameNames
    from fnexpand.proposals.storage import files, frame_files

    where = {name: options[name] for name in ("framenet", "expansion")}
    # Tagging may take hours, so whatever can be refused is refused first.
    writer.check_destination(output, framenet=options["framenet"], force=force)
    lexicon = Lexicon(**where)
    written = frame_files.read(frames, lexicon) if frames else None
    source: AbstractContextManager[ProposalFile]
    if any(map(files.is_proposal_file, paths)):
        if not all(map(files.is_proposal_file, paths)):
            raise click.UsageError(
                "Give texts, or proposal files alone. `fnexpand propose` adds texts to a file."
            )
        origin = click.get_current_context().get_parameter_source
        for name in sorted(options.keys() - {"encoding", *where}):
            if origin(name) is ParameterSource.COMMANDLINE:
                flag = name.replace("_", "-")
                raise click.UsageError(f"--{flag} is for texts. Give it to `fnexpand propose`.")
        read = partial(files.read, lexicon=lexicon, encoding=options["encoding"], written=written)
        source = nullcontext(_joined({path: read(path) for path in paths}, FrameNames(lexicon)))
    elif accepted_only:
        raise click.UsageError("--accepted-only needs a proposal file, from `fnexpand propose`.")
    else:
        if written:
            written.joined_to(ProposalFile(), FrameNames(lexicon))
        source = proposals_from(paths, output, **options)
    with source as proposals:
        summary = writer.export(
            proposals,
            output,
            force=force,
            merged=merged,
            accepted_only=accepted_only,
            frames=frames,
            **where,
        )
        _print(summary)


def _joined(files: dict[str, ProposalFile], frames: "FrameNames") -> ProposalFile:
    from fnexpand.proposals.decisions.opinions import is_disputed
    from fnexpand.proposals.merging.merge import merge

    if len(files) == 1:
        return next(iter(files.values()))
    merged = merge(files, frames)
    notes = [
        f"{p.lu} is disputed, and so undecided." for p in filter(is_disputed, merged.file.proposals)
    ]
    for note in (*merged.notes, *notes):
        click.echo("Warning: " + "".join(c if c.isprintable() else " " for c in note), err=True)
    return merged.file


def _print(summary: "Summary") -> None:
    counts = {
        "proposed LUs": summary.proposed,
        "accepted LUs": summary.accepted,
        "new frames": summary.new_frames,
    }
    held = ", ".join(f"{what}: {count:,}" for what, count in counts.items() if count)
    click.echo(f"Exported to {summary.folder} ({held}).")
    for warning in summary.warnings:
        click.echo(f"Warning: {warning}", err=True)
    if summary.left_out:
        reasons = ", ".join(f"{reason}: {count:,}" for reason, count in summary.left_out.items())
        click.echo(f"Left out, and listed in {summary.folder / 'proposals.csv'} ({reasons}).")
