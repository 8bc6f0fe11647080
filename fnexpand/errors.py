"""The errors that a user can repair. Each message names the place and the repair."""

import errno

#: What a write fails with on a full disk, over a quota, and past a limit on a file's size.
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class FnexpandError(Exception):
    """Base of every error that the commands print as one message."""


class InputError(FnexpandError, ValueError):
    """A file, an entry or a setting is wrong."""


class MissingDataError(FnexpandError, LookupError):
    """Something that `fnexpand download` fetches is not on this machine."""

    @classmethod
    def about(cls, what: str) -> "MissingDataError":
        return cls(f"{what} is not installed. Run `fnexpand download`.")


class ModelError(FnexpandError):
    """A scorer is damaged, absent, or of a format that this version cannot read."""
