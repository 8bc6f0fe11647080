"""`fnexpand propose`."""

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from fnexpand.cli.options import proposal_options
from fnexpand.cli.texts import passages_from, resumable, text_options

if TYPE_CHECKING:
    from fnexpand.elements.examples import ExampleLabeller
    from fnexpand.lexicon.lexicon import Lexicon
    from fnexpand.proposals.propose import Outcome


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1)
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="FILE",
    help="A .jsonl, .csv or .xlsx file. One that exists is added to, and keeps its decisions.",
)
@proposal_options
@click.option(
    "--rank",
    type=click.Choice(["worth", "keyness"], case_sensitive=False),
    default="worth",
    show_default=True,
    help="The file's order: by count times confidence, or with the text's own words first.",
)
@click.option(
    "--wordnet", is_flag=True, help="Instead of a text, place WordNet's words that FrameNet lacks."
)
@click.option("--scheduler", metavar="ADDRESS", help="Tag on the workers of this Dask scheduler.")
@text_options
def propose(
    paths: tuple[str, ...],
    output: str,
    min_count: int,
    rank: str,
    wordnet: bool,
    encoding: str,
    text_field: str | None,
    **options: Any,
) -> None:
    """Gather the words of a text that FrameNet lacks into proposed lexical units.

    A PATH is a file, a folder of them, or - for standard input: plain text, HTML, Markdown, .docx,
    PDF, .srt, .vtt, CoNLL-U, .jsonl or .spacy, also under gzip.
    """
    if wordnet == bool(paths):
        raise click.UsageError("Give either a PATH or --wordnet.")
    if wordnet and (
        min_count > 1 or options["scheduler"] or options["multiwords"] or rank != "worth"
    ):
        raise click.UsageError(
            "--rank, --multiwords, --min-count and --scheduler are for texts, not --wordnet."
        )
    from fnexpand.lexicon.lexicon import Lexicon
    from fnexpand.proposals.propose import propose_into
    from fnexpand.proposals.storage.files import check_destination

    lexicon = Lexicon(options["framenet"], options["expansion"])
    earlier = check_destination(output, lexicon)
    if wordnet:
        labeller = _labeller(options)
        _report(output, _labelled(output, _sweep(output, lexicon, options), labeller, options))
        return
    with (
        passages_from(paths, encoding, text_field, output=output) as passages,
        resumable(output) as checkpoint,
    ):
        from fnexpand.corpus.runs import gather_evidence

        labeller = _labeller(options)
        terms = earlier.multiword_terms
        evidence = gather_evidence(passages, earlier_terms=terms, checkpoint=checkpoint, **options)
        outcome = propose_into(output, evidence, lexicon, min_count=min_count, rank=rank)
        _report(output, _labelled(output, outcome, labeller, options))


def _labeller(options: dict[str, Any]) -> "ExampleLabeller | None":
    if not options["elements"]:
        return None
    from fnexpand.corpus.runs import example_labeller

    return example_labeller(options)


def _labelled(
    output: str, outcome: "Outcome", labeller: "ExampleLabeller | None", options: dict[str, Any]
) -> "Outcome":
    """The file is not locked while its examples are labelled, so that a review can go on."""
    if labeller is None:
        return outcome
    from fnexpand.proposals.labelling import fresh_labels, with_labels
    from fnexpand.proposals.storage.store import Store

    workers = {name: options[name] for name in ("jobs", "scheduler")}
    labels = fresh_labels(outcome.file, labeller, **workers)
    file = Store(output, labeller.lexicon).update(lambda file: with_labels(file, labels))
    return replace(outcome, file=file, labelled=len(labels))


def _sweep(output: str, lexicon: "Lexicon", options: dict[str, Any]) -> "Outcome":
    from fnexpand.proposals.gathering.sweep import sweep
    from fnexpand.proposals.propose import propose_into
    from fnexpand.scorers import load_scorer

    scorer = load_scorer(options["model"], lexicon, device=options["device"])
    names = ("pos", "anomaly_recall", "max_examples", "batch_size")
    found = sweep(scorer, lexicon, **{name: options[name] for name in names})
    return propose_into(output, found, lexicon, pooling=scorer.pooling())


def _report(output: str, outcome: "Outcome") -> None:
    statuses = Counter(proposal.status for proposal in outcome.file.proposals)
    labelled = "" if outcome.labelled is None else f"; {outcome.labelled:,} examples labelled"
    click.echo(
        f"{output}: {statuses.total():,} proposals ({outcome.added:,} new, "
        f"{outcome.updated:,} updated); {statuses['assigned']:,} assigned, "
        f"{statuses['anomalous']:,} anomalous; {len(outcome.file.frames):,} draft frames{labelled}."
    )
