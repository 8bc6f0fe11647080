"""Registers the spaCy component `fnexpand` and its extensions.

spaCy imports this module whenever it makes any pipeline, so it must stay cheap.
"""

from typing import TYPE_CHECKING

from spacy.language import Language

from fnexpand.component.extensions import SPAN_EXTENSIONS, register_extensions
from fnexpand.component.settings import Settings

if TYPE_CHECKING:
    from fnexpand.component.pipe import FrameTagger

register_extensions()


@Language.factory(
    "fnexpand",
    default_config=Settings().as_config(),
    requires=["token.pos", "token.tag"],
    assigns=["doc.spans", *(f"span._.{name}" for name in SPAN_EXTENSIONS)],
    default_score_weights={
        "spans_fnexpand_f": 1.0,
        "spans_fnexpand_p": 0.0,
        "spans_fnexpand_r": 0.0,
    },
)
def make_frame_tagger(
    nlp: Language,
    name: str,
    *,
    model: str,
    framenet: str | None,
    expansion: list[str] | str | None,
    spans_key: str,
    include_known: bool,
    new_senses: bool,
    elements: bool,
    anomaly_recall: float,
    pos: list[str] | str,
    terms: str | None,
    batch_size: int,
    device: str,
) -> "FrameTagger":
    """spaCy reads the settings' names and types from this signature."""
    config = {key: value for key, value in locals().items() if key not in ("nlp", "name")}
    from fnexpand.component.pipe import FrameTagger, require_english

    require_english(nlp.lang)
    return FrameTagger(name, Settings.from_config(config))
