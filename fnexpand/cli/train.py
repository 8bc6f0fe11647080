"""`fnexpand train`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fnexpand.cli.options import framenet_option
from fnexpand.records import DEFAULT_MODEL

if TYPE_CHECKING:
    from fnexpand.training.elements.recipe import ElementsRecipe


def training_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """The flags that `train` and `evaluate` share."""
    for option in (
        click.option("--device", help="cpu or cuda.  [default: cuda where there is a GPU]"),
        framenet_option,
        click.option(
            "--encoder",
            metavar="NAME|PATH",
            help="For the paper recipe: a Hugging Face encoder, or ELMo's files, instead of BERT.",
        ),
        click.option(
            "--recipe",
            default=DEFAULT_MODEL,
            show_default=True,
            metavar="NAME|FILE",
            help="fast, accurate, paper, elements, or a JSON file of settings.",
        ),
    ):
        command = option(command)
    return command


@click.command()
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder for the scorer.",
)
@training_options
@click.option("--force", is_flag=True, help="Replace an earlier scorer, or labeller, there.")
def train(
    output: Path,
    recipe: str,
    encoder: str | None,
    framenet: str | None,
    device: str | None,
    force: bool,
) -> None:
    """Train a scorer on all of FrameNet, or with --recipe elements a labeller of frame elements.

    It is safe to interrupt this: the same command then resumes.
    """
    from fnexpand.encoders.runtime import training_device
    from fnexpand.lexicon.locate import framenet_root
    from fnexpand.lexicon.release import Release
    from fnexpand.lexicon.wordnet import load_wordnet
    from fnexpand.scoring.folder import check_destination, write_folder
    from fnexpand.scoring.training_set import read_training_set
    from fnexpand.training import recipes
    from fnexpand.training.elements.recipe import ElementsRecipe

    chosen, device = recipes.load_any_recipe(recipe, encoder), training_device(device)
    if isinstance(chosen, ElementsRecipe):
        _train_labeller(output, chosen, framenet, device, force)
        return
    check_destination(output, force=force)
    release = Release(framenet_root(framenet))
    lexicon = read_training_set(
        release, exemplars=chosen.exemplars, targets=list(release.targets())
    )
    model = recipes.train(lexicon, chosen, load_wordnet(), release=release.version, device=device)
    write_folder(model.stored(), output)
    click.echo(
        f"Trained on {len(lexicon.units):,} lexical units of {len(lexicon.definitions):,} frames. "
        f"Use it with --model {output}"
    )


def _train_labeller(
    output: Path, recipe: "ElementsRecipe", framenet: str | None, device: str, force: bool
) -> None:
    from fnexpand.lexicon.lexicon import Lexicon
    from fnexpand.training.elements.destination import add_labeller, check_destination
    from fnexpand.training.elements.labeller import train_labeller

    check_destination(output, force=force)
    add_labeller(train_labeller(Lexicon(framenet), recipe, device), output)
    click.echo(f"Trained a labeller of frame elements. Use it with --elements --model {output}")
