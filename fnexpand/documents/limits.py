"""The lengths, in characters or bytes, past which input is refused. Each is far above real use."""

from fnexpand.errors import InputError

MAX_NAME = 200
MAX_SENTENCE = 10_000
MAX_DEFINITION = 10_000
#: One line of a table or of JSON Lines, where a line may hold a whole document.
MAX_LINE = 10_000_000
#: How many rows down a table's header may lie, under a title and notes.
HEADER_WITHIN = 50
#: The bytes of a marked-up text, or of the XML in an Office file, which a parser holds whole.
MAX_MARKUP = 100_000_000
#: The bytes of a file that is held whole, such as a PDF with its pictures.
MAX_FILE = 1_000_000_000
#: Prose packs to a third of its size. A file may unpack to so many times its own ...
MAX_PACKING = 100
#: ... or to so many bytes, if that is more.
ALWAYS_UNPACKED = 20_000_000


def check_length(text: str, limit: int, what: str) -> None:
    """Refuse a text past its limit. `what` opens the message, as in "The definition"."""
    if len(text) > limit:
        raise InputError(f"{what} is longer than the limit of {limit:,} characters. Shorten it.")
