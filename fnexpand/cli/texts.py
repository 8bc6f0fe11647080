"""What the commands that read running text share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from fnexpand.cli.options import F, tagger_options
from fnexpand.errors import InputError
from fnexpand.files import progress
from fnexpand.proposals.records import ProposalFile

if TYPE_CHECKING:
    from fnexpand.corpus.checkpoint import Checkpoint
    from fnexpand.documents.passages import Passage


def text_options(command: F) -> F:
    """`encoding`, `text_field`, `jobs` and the tagger's options."""
    encoding = click.option(
        "--encoding", default="utf-8", show_default=True, help="The encoding of the files."
    )
    text_field = click.option(
        "--text-field",
        metavar="NAME",
        help="The field of JSON Lines that holds the text.  [default: text]",
    )
    jobs = click.option(
        "--jobs",
        "-j",
        type=click.IntRange(min=1),
        default=1,
        show_default=True,
        metavar="N",
        help="How many processes tag the text.",
    )
    return encoding(text_field(jobs(tagger_options(command))))


@contextmanager
def passages_from(
    paths: Sequence[str],
    encoding: str,
    text_field: str | None,
    *,
    bar: bool = True,
    output: str | None = None,
) -> Iterator[Iterator["Passage"]]:
    """Name each file that is skipped, and if any was, fail once the rest of the work is done."""
    from fnexpand.documents.reader import DocumentReader

    skipped = 0

    def skip(error: InputError) -> None:
        nonlocal skipped
        skipped += 1
        click.echo(f"Skipped: {error}", err=True)

    reader = DocumentReader(encoding=encoding, text_field=text_field, on_skip=skip, output=output)
    passages = reader.read(paths)  # A missing path is refused before spaCy is imported.
    from fnexpand.corpus.language import checked_for_language

    passages = checked_for_language(passages, lambda text: click.echo(f"Warning: {text}", err=True))
    yield progress(passages, "Reading paragraphs") if bar else passages
    if skipped:
        files = "1 file was" if skipped == 1 else f"{skipped} files were"
        raise click.ClickException(f"{files} skipped. The rest is done.")


@contextmanager
def resumable(output: str) -> Iterator["Checkpoint"]:
    """What is tagged within this is kept, unless it ends well."""
    from fnexpand.corpus.checkpoint import Checkpoint

    checkpoint = Checkpoint(output, lambda line: click.echo(line, err=True))
    yield checkpoint
    checkpoint.finish()


@contextmanager
def proposals_from(
    paths: Sequence[str], output: str, *, encoding: str, text_field: str | None, **options: Any
) -> Iterator[ProposalFile]:
    """What `propose` would write to a new file. Skipped files are as in `passages_from`."""
    with (
        passages_from(paths, encoding, text_field, output=output) as passages,
        resumable(output) as checkpoint,
    ):
        from fnexpand.corpus import propose
        from fnexpand.lexicon.lexicon import Lexicon
        from fnexpand.proposals.decisions.drafts import with_drafts
        from fnexpand.proposals.names import FrameNames

        frames = FrameNames(Lexicon(options["framenet"], options["expansion"]))
        yield with_drafts(ProposalFile(propose(passages, checkpoint=checkpoint, **options)), frames)
