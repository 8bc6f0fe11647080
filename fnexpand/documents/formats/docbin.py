"""The texts of the Docs in a spaCy DocBin."""

from collections.abc import Iterator

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from fnexpand.documents.source import Source
from fnexpand.errors import InputError


def read(source: Source) -> Iterator[tuple[int, str]]:
    content = source.content()
    try:
        for number, doc in enumerate(DocBin().from_bytes(content).get_docs(Vocab()), 1):
            yield number, doc.text
    except (ValueError, KeyError, TypeError):
        raise InputError(
            f"{source.name} is not a spaCy DocBin. Save it with DocBin.to_disk."
        ) from None
