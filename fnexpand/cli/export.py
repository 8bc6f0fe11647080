"""`fnexpand export`."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from fnexpand.cli.options import frames_option, proposal_options
from fnexpand.cli.texts import passages_from, proposals_from, text_options
from fnexpand.proposals.records import ProposalFile

if TYPE_CHECKING:
    from fnexpand.proposals.names import FrameNames
    from fnexpand.writer import Summary
    from fnexpand.writer.paragraphs import Paragraph

#: The flags that bear on a proposal file, and those that do so with --elements.
_FOR_FILES = {"encoding", "framenet", "expansion", "elements", "spacy_model"}
_FOR_LABELLING = {"model", "device"}
_FOR_GATHERING = {"min_count", "max_examples", "multiwords"}


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="DIR", help="The folder to write.")
@click.option("--force", is_flag=True, help="Replace an earlier export in that folder.")
@click.option("--merged", is_flag=True, help="Write the whole release with the new LUs in it.")
@click.option("--accepted-only", is_flag=True, help="Leave out the undecided proposals.")
@click.option("--fulltext", is_flag=True, help="Also write the texts, as full-text documents.")
@frames_option
@proposal_options
@text_options
def export(
    paths: tuple[str, ...],
    output: str,
    force: bool,
    merged: bool,
    accepted_only: bool,
    fulltext: bool,
    frames: str | None,
    **options: Any,
) -> None:
    """Write new LUs as FrameNet XML, from texts or from proposal files.

    PATH is a text file, a folder of them, or - for standard input; or else a .jsonl, .csv or
    .xlsx file from `fnexpand propose`, with the decisions made in it. Several of those are first
    joined, as by `fnexpand merge`. With --fulltext, give the texts, alone or with such files.
    """
    from fnexpand import writer
    from fnexpand.elements.examples import ExampleLabeller
    from fnexpand.lexicon.lexicon import Lexicon
    from fnexpand.proposals.names import FrameNames
    from fnexpand.proposals.storage import files, frame_files

    where = {name: options[name] for name in ("framenet", "expansion")}
    # Tagging may take hours, so whatever can be refused is refused first.
    writer.check_destination(output, framenet=options["framenet"], force=force)
    lexicon = Lexicon(**where)
    written = frame_files.read(frames, lexicon) if frames else None
    stored = list(filter(files.is_proposal_file, paths))
    texts = [path for path in paths if path not in stored]
    _check_flags(stored, texts, options, fulltext=fulltext, accepted_only=accepted_only)
    labeller = ExampleLabeller(
        lexicon, options["model"], options["device"], spacy_model=options["spacy_model"]
    )
    with ExitStack() as stack:
        paragraphs: Iterable[Paragraph] | None = None
        if stored:
            read = partial(
                files.read, lexicon=lexicon, encoding=options["encoding"], written=written
            )
            proposals = _joined({path: read(path) for path in stored}, FrameNames(lexicon))
            if fulltext:
                tagging = {name: options[name] for name in options.keys() - _FOR_GATHERING}
                paragraphs = stack.enter_context(_tagged(texts, output, proposals, **tagging))
        else:
            if written:
                written.joined_to(ProposalFile(), FrameNames(lexicon))
            if fulltext:
                from fnexpand.corpus.spool import Spool

                paragraphs = Spool(stack.enter_context(TemporaryFile()))
            proposals = stack.enter_context(
                proposals_from(texts, output, text=paragraphs, **options)
            )
        summary = writer.export(
            proposals,
            output,
            force=force,
            merged=merged,
            accepted_only=accepted_only,
            frames=frames,
            elements=options["elements"],
            fulltext=paragraphs,
            labeller=labeller,
            **where,
        )
        _print(summary)


def _check_flags(
    stored: Sequence[str],
    texts: Sequence[str],
    options: dict[str, Any],
    *,
    fulltext: bool,
    accepted_only: bool,
) -> None:
    if fulltext and not texts:
        raise click.UsageError(
            "--fulltext needs the texts, and a proposal file has only a few of their sentences. "
            f"Give both, as in `fnexpand export {stored[0]} corpus/ --fulltext -o DIR`."
        )
    if stored and texts and not fulltext:
        raise click.UsageError(
            "Without --fulltext, give texts, or proposal files alone. "
            "`fnexpand propose` adds texts to a file."
        )
    if accepted_only and not (stored or fulltext):
        raise click.UsageError("--accepted-only needs a proposal file, from `fnexpand propose`.")
    if not stored:
        return
    origin = click.get_current_context().get_parameter_source
    for name in sorted(_FOR_GATHERING if texts else options.keys() - _FOR_FILES):
        flag = name.replace("_", "-")
        if origin(name) is not ParameterSource.COMMANDLINE:
            continue
        if name not in _FOR_LABELLING:
            raise click.UsageError(f"--{flag} is for texts. Give it to `fnexpand propose`.")
        if not options["elements"]:
            raise click.UsageError(f"--{flag} is for texts, or for labelling with --elements.")


@contextmanager
def _tagged(
    paths: Sequence[str],
    output: str,
    file: ProposalFile,
    *,
    encoding: str,
    text_field: str | None,
    **options: Any,
) -> Iterator[Iterator["Paragraph"]]:
    with passages_from(paths, encoding, text_field, output=output) as passages:
        from fnexpand.corpus.runs import tag_paragraphs

        yield tag_paragraphs(passages, multiwords=file.multiword_terms, **options)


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
        "documents": summary.documents,
        "targets": summary.targets,
    }
    held = ", ".join(f"{what}: {count:,}" for what, count in counts.items() if count)
    click.echo(f"Exported to {summary.folder} ({held}).")
    for warning in summary.warnings:
        click.echo(f"Warning: {warning}", err=True)
    if summary.left_out:
        reasons = ", ".join(f"{reason}: {count:,}" for reason, count in summary.left_out.items())
        click.echo(f"Left out, and listed in {summary.folder / 'proposals.csv'} ({reasons}).")
