"""The lengths, in characters, past which input is refused. Each is far above real use."""

from fnexpand.errors import InputError

MAX_NAME = 200
MAX_SENTENCE = 10_000
MAX_DEFINITION = 10_000
#: One line of a table or of JSON Lines, where a line may hold a whole document.
MAX_LINE = 10_000_000


def check_length(text: str, limit: int, what: str) -> None:
    """Refuse a text past its limit. `what` opens the message, as in "The definition"."""
    if len(text) > limit:
        raise InputError(f"{what} is longer than the limit of {limit:,} characters. Shorten it.")
