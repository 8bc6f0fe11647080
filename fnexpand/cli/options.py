"""The flags that several commands share. Each arrives under the name of the component's setting."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from fnexpand.proposals.records import DEFAULT_MAX_EXAMPLES
from fnexpand.records import (
    DEFAULT_ANOMALY_RECALL,
    DEFAULT_BATCH_SIZE,
    DEFAULT_MODEL,
    DEFAULT_SPACY_MODEL,
    DEFAULT_SPANS_KEY,
    PARTS_OF_SPEECH,
)

F = TypeVar("F", bound=Callable[..., Any])

model_option = click.option(
    "--model",
    default=DEFAULT_MODEL,
    show_default=True,
    metavar="NAME|DIR",
    help="The scorer: fast, accurate, or a folder from `fnexpand train`.",
)
framenet_option = click.option(
    "--framenet",
    type=click.Path(exists=True),
    metavar="DIR",
    help="A FrameNet release to use instead of NLTK's 1.7.",
)
expansion_option = click.option(
    "--expansion",
    type=click.Path(exists=True, file_okay=False),
    multiple=True,
    metavar="DIR",
    help="An earlier export, whose accepted LUs and frames count as known. Repeatable.",
)
frames_option = click.option(
    "--frames",
    type=click.Path(exists=True, dir_okay=False),
    help="A YAML file of frames of your own, with their elements and relations.",
)
device_option = click.option(
    "--device", default="cpu", show_default=True, help="Where to run: cpu or cuda."
)
spacy_model_option = click.option(
    "--spacy-model",
    default=DEFAULT_SPACY_MODEL,
    show_default=True,
    metavar="NAME",
    help="The spaCy pipeline that parses the text.",
)


def _together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _parts_of_speech(ctx: click.Context, param: click.Parameter, given: tuple[str]) -> list[str]:
    names = " ".join(given).replace(",", " ").split()
    choice = click.Choice(PARTS_OF_SPEECH, case_sensitive=False)
    return list(dict.fromkeys(choice.convert(n, param, ctx) for n in names or PARTS_OF_SPEECH))


def format_option(*extra: str) -> Callable[[F], F]:
    """`--format`, with any formats beyond `table` and `jsonl`."""
    return click.option(
        "--format",
        type=click.Choice(["table", "jsonl", *extra], case_sensitive=False),
        default="table",
        show_default=True,
        help="How to print the results.",
    )


def scorer_options(command: F) -> F:
    """The component's settings that concern the scorer, and not the finding of predicates."""
    return _together(
        model_option,
        framenet_option,
        expansion_option,
        click.option(
            "--anomaly-recall",
            type=click.FloatRange(0, 1),
            default=DEFAULT_ANOMALY_RECALL,
            show_default=True,
            metavar="SHARE",
            help="The share of words without a frame to catch as anomalous; 0 turns this off.",
        ),
        click.option(
            "--batch-size",
            type=click.IntRange(min=1),
            default=DEFAULT_BATCH_SIZE,
            show_default=True,
            metavar="N",
            help="How much to score at a time.",
        ),
        device_option,
    )(command)


def tagger_options(command: F) -> F:
    """The scorer's settings, `spacy_model`, and the rest of the component's settings."""
    return _together(
        scorer_options,
        spacy_model_option,
        click.option(
            "--include-known", is_flag=True, help="Also give FrameNet's own words their frames."
        ),
        click.option(
            "--new-senses", is_flag=True, help="Report known words in senses that FrameNet lacks."
        ),
        click.option(
            "--elements", is_flag=True, help="Also mark each word's frame elements in its sentence."
        ),
        click.option(
            "--pos",
            multiple=True,
            callback=_parts_of_speech,
            metavar="n,v,a,adv",
            help="The parts of speech to look at.  [default: all four]",
        ),
        click.option(
            "--terms",
            type=click.Path(exists=True, dir_okay=False),
            help="A glossary of the field's own terms, with the columns lu and definition.",
        ),
        click.option(
            "--spans-key",
            default=DEFAULT_SPANS_KEY,
            show_default=True,
            metavar="NAME",
            help="The span group that the component fills, should the pipeline use that name.",
        ),
    )(command)


def proposal_options(command: F) -> F:
    """`min_count`, `max_examples` and `multiwords`, for gathering a text's words into proposals."""
    return _together(
        click.option(
            "--min-count",
            type=click.IntRange(min=1),
            default=1,
            show_default=True,
            metavar="N",
            help="Leave out the senses with fewer occurrences in the text.",
        ),
        click.option(
            "--max-examples",
            type=click.IntRange(min=0),
            default=DEFAULT_MAX_EXAMPLES,
            show_default=True,
            metavar="N",
            help="The sentences to keep for each sense; 0 keeps your text out.",
        ),
        click.option(
            "--multiwords",
            is_flag=True,
            help="Also find the text's terms of several words, such as interest rate.",
        ),
    )(command)
