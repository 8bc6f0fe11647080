"""`fnexpand judge`."""

from collections import Counter

import click

from fnexpand.cli.options import expansion_option, framenet_option


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False))
@click.option(
    "--url",
    required=True,
    metavar="URL",
    help="The base of an OpenAI-compatible API, such as http://127.0.0.1:11434/v1.",
)
@click.option("--llm", required=True, metavar="NAME", help="The model, as that server names it.")
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    metavar="N",
    help="Ask about no more proposals than this, the worthiest first.  [default: all]",
)
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, 64),
    default=4,
    show_default=True,
    metavar="N",
    help="How many requests to run at once.",
)
@framenet_option
@expansion_option
def judge(
    file: str,
    url: str,
    llm: str,
    limit: int | None,
    jobs: int,
    framenet: str | None,
    expansion: tuple[str, ...],
) -> None:
    """Store a language model's opinion on each undecided proposal.

    This sends each word, its definition and up to five of its sentences to URL, with the key in
    OPENAI_API_KEY if there is one. An opinion decides nothing: take it or leave it in
    `fnexpand review`. Run the command again to go on where it stopped.
    """
    from fnexpand.lexicon.lexicon import Lexicon
    from fnexpand.proposals.storage.store import Store
    from fnexpand.review.judging import run
    from fnexpand.review.judging.client import Client

    outcome = run.judge(
        Store(file, Lexicon(framenet, expansion)),
        Client(url, llm),
        limit=limit,
        jobs=jobs,
        warn=lambda message: click.echo(message, err=True),
    )
    kinds = Counter(o["decision"] if not o["frame"] else "frame" for o in outcome.opinions.values())
    click.echo(
        f"{file}: {kinds.total():,} new opinions of {llm} ({kinds['frame']:,} a frame, "
        f"{kinds['accept']:,} none, {kinds['reject']:,} reject); {outcome.failed:,} failed, "
        f"{outcome.left:,} left to ask."
    )
    if outcome.stopped:
        raise outcome.stopped
    if outcome.failed and not outcome.opinions:
        raise click.ClickException("No reply could be used. Run it again, or try another model.")
