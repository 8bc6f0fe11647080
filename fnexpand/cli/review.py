"""`fnexpand review`."""

import getpass
import threading
import webbrowser

import click

from fnexpand.cli.options import (
    expansion_option,
    framenet_option,
    frames_option,
    model_option,
    spacy_model_option,
)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False))
@click.option(
    "--as",
    "reviewer",
    metavar="NAME",
    help="Who is deciding, as the file and the export will say.  [default: your login name]",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The port to listen on, at 127.0.0.1.  [default: any free one]",
)
@click.option("--no-browser", is_flag=True, help="Print the page's address without opening it.")
@click.option(
    "--elements",
    is_flag=True,
    help="Label the sentences' frame elements, even if the file was proposed without them.",
)
@model_option
@spacy_model_option
@frames_option
@framenet_option
@expansion_option
def review(
    file: str,
    reviewer: str | None,
    port: int,
    no_browser: bool,
    elements: bool,
    model: str,
    spacy_model: str,
    frames: str | None,
    framenet: str | None,
    expansion: tuple[str, ...],
) -> None:
    """Accept, correct and reject proposals in the browser.

    FILE is a .jsonl, .csv or .xlsx file from `fnexpand propose`. Each decision is saved at once.
    """
    from fnexpand.elements.examples import ExampleLabeller
    from fnexpand.lexicon.lexicon import Lexicon
    from fnexpand.proposals.storage import frame_files
    from fnexpand.proposals.storage.store import Store
    from fnexpand.review.server import create_app, listen

    reviewer = _checked(reviewer)
    lexicon = Lexicon(framenet, expansion)
    if frames:
        Store(file, lexicon, frame_files.read(frames, lexicon)).update(lambda joined: joined)
        click.echo(f"The frames of {click.format_filename(frames)} are now in the file.")
    labeller = ExampleLabeller(lexicon, model, spacy_model=spacy_model)
    server = listen(create_app(file, lexicon, reviewer, elements=elements, labeller=labeller), port)
    address = f"http://{server.host}:{server.port}/"
    click.echo(f"Reviewing {click.format_filename(file)} at {address}")
    click.echo(
        f"Each decision is saved as you make it, under the name {reviewer}. Press Ctrl+C to stop."
    )
    if not no_browser:
        # Some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.serve_forever()


def _checked(reviewer: str | None) -> str:
    try:
        name = " ".join((getpass.getuser() if reviewer is None else reviewer).split())
    except (KeyError, OSError):  # A container's user may have no name.
        name = ""
    if not 0 < len(name) <= 100 or not name.isprintable():
        raise click.UsageError("Give your name with --as, in at most 100 printable characters.")
    return name
