"""The attributes that the component sets on spans and Docs. All are values that msgpack stores."""

from functools import partial
from typing import Any

from spacy.tokens import Doc, Span

from fnexpand.records import DEFAULT_SPANS_KEY, Record

_PLAIN = (
    "fn_lu",
    "fn_status",
    "fn_frame",
    "fn_confidence",
    "fn_anomaly_score",
    "fn_definition",
    "fn_vector",
    "fn_sense",
    "fn_pooling",
)
_LISTS = ("fn_candidates", "fn_neighbours")
SPAN_EXTENSIONS = (*_PLAIN, *_LISTS, "fn_offsets", "fn_elements")


def register_extensions() -> None:
    for name in _PLAIN:
        Span.set_extension(name, getter=partial(_get, name), setter=partial(_set, name), force=True)
    for name in _LISTS:
        Span.set_extension(
            name, getter=partial(_list, name), setter=partial(_set, name), force=True
        )
    for name, getter in (("fn_offsets", _offsets), ("fn_elements", _elements)):
        Span.set_extension(name, getter=getter, setter=partial(_set, name), force=True)
    Doc.set_extension("fn_pooling", getter=_pooling, setter=_set_pooling, force=True)
    Doc.set_extension("fn_spans_key", default=DEFAULT_SPANS_KEY, force=True)
    Doc.set_extension("fn_lemmas", default=None, force=True)
    Doc.set_extension("fn_parse", default=None, force=True)
    Doc.set_extension("fn_source", default="", force=True)


def _key(name: str, span: Span) -> Any:
    """Where spaCy keeps a plain extension, and so where `Doc.from_docs` and `to_json` look."""
    return "._.", name, span.start_char, span.end_char


def set_apart(span: Span, spans_key: str) -> None:
    """spaCy keeps one value for a stretch of text. Give this span a place of its own, by its ID."""
    span.id_ = spans_key
    span.doc.user_data[_key(f"fn_lu/{span.id}", span)] = None


def _own_key(name: str, span: Span) -> Any:
    is_apart = span.id and _key(f"fn_lu/{span.id}", span) in span.doc.user_data
    return _key(f"{name}/{span.id}" if is_apart else name, span)


def _get(name: str, span: Span) -> Any:
    return span.doc.user_data.get(_own_key(name, span))


def _set(name: str, span: Span, value: Any) -> None:
    span.doc.user_data[_own_key(name, span)] = value


def _list(name: str, span: Span) -> list[Any] | None:
    """A list also after DocBin, which gives tuples back."""
    stored = _get(name, span)
    return None if stored is None else list(stored)


def _offsets(span: Span) -> list[list[int]] | None:
    """Offsets into the span's present Doc, also after it was merged with others or cut out."""
    if not (stored := _list("fn_offsets", span)):
        return None
    moved = span.start_char - stored[0][0]
    return [[start + moved, end + moved] for start, end in stored]


def _elements(span: Span) -> list[Record] | None:
    """They move with the target. One that was cut off from its Doc is left out."""
    stored, target = _get("fn_elements", span), _get("fn_offsets", span)
    if stored is None or not target:
        return None
    moved, last = span.start_char - target[0][0], span.doc[-1]
    elements = (
        {**element, "offsets": [[start + moved, end + moved] for start, end in element["offsets"]]}
        for element in stored
    )
    length = last.idx + len(last)
    return [e for e in elements if e["offsets"][0][0] >= 0 and e["offsets"][-1][1] <= length]


def _pooling(doc: Doc) -> Any:
    """The scorer's calibration. Each span carries it, since `Doc.from_docs` drops a Doc's own."""
    stored = doc.user_data.items()
    return next((v for k, v in stored if v and isinstance(k, tuple) and "fn_pooling" in k), None)


def _set_pooling(doc: Doc, value: Any) -> None:
    key: Any = ("._.", "fn_pooling", None, None)
    doc.user_data[key] = value
