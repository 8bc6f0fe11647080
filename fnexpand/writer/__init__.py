"""Proposals as FrameNet XML."""

from fnexpand.writer.folder import Summary, check_destination, export

__all__ = ["Summary", "check_destination", "export"]
