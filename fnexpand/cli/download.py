"""`fnexpand download`."""

from functools import partial

import click

from fnexpand.cli.options import model_option, spacy_model_option


@click.command()
@model_option
@spacy_model_option
def download(model: str, spacy_model: str) -> None:
    """Fetch what is missing, and say where each thing is.

    That is FrameNet 1.7, WordNet, spaCy's pipeline and the scorer's encoder. It is safe to
    interrupt this and run it again.
    """
    from fnexpand.lexicon.download import FRAMENET, WORDNET, Pipeline, fetch

    say = partial(click.echo, err=True)
    for title, place in fetch([FRAMENET, WORDNET, Pipeline(spacy_model)], say).items():
        click.echo(f"{title}: {place}")

    from huggingface_hub.constants import HF_HUB_CACHE

    from fnexpand.lexicon.wordnet import load_wordnet
    from fnexpand.scorers import prepare

    say(f"Preparing the scorer {model}.")
    cache = prepare(model, load_wordnet())
    click.echo(f"Encoder: {HF_HUB_CACHE}\nCache: {cache}")
