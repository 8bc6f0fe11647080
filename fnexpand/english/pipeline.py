"""Loading the spaCy pipeline that parses the user's text."""

import spacy
from spacy.language import Language

from fnexpand.errors import InputError, MissingDataError
from fnexpand.records import DEFAULT_SPACY_MODEL


def load_pipeline(name: str = DEFAULT_SPACY_MODEL, *, parser: bool = False) -> Language:
    """A spaCy pipeline without the parts that finding predicates does not need.

    With `parser`, one that gives no dependency parse is refused.
    """
    try:
        nlp = spacy.load(name, exclude=["ner", "lemmatizer", "fnexpand"])
    except (OSError, ValueError, TypeError, AttributeError):  # Another package, or a damaged one.
        if name == DEFAULT_SPACY_MODEL:
            raise MissingDataError.about(f"The spaCy pipeline {name}") from None
        raise InputError(
            f"{name} is neither an installed spaCy pipeline nor the folder of one. "
            f"If it is one of spaCy's, run `python -m spacy download {name}`."
        ) from None
    if parser and not any("token.dep" in nlp.get_pipe_meta(p).assigns for p in nlp.pipe_names):
        raise InputError(
            f"Frame elements need a dependency parse, and the pipeline {name} has no parser. "
            f"Use one that has, such as {DEFAULT_SPACY_MODEL}."
        )
    return nlp
