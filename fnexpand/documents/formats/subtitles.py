"""SubRip and WebVTT. Cues that share a sentence are one document, with the first one's number."""

import html
import re
from collections.abc import Iterator

import pysubs2

from fnexpand.documents.source import Source
from fnexpand.errors import InputError

# Automatic captions time each word, which pysubs2 would take for the start of a cue.
_WORD_TIME = re.compile(r"<[\d:.]+>")
_SPEAKER_DASH = re.compile(r"^[-–—]\s*(?=\D)")
_SENTENCE_END = re.compile(r"""(?:(?<!\.\.)(?<!\b[DM]r)(?<!\bMrs)[.!?♪\])])["'”’]*\Z""")
#: A silence of so many milliseconds ends a sentence that has no stop.
_PAUSE = 2_000
_LONGEST = 500


def read(source: Source) -> Iterator[tuple[int, str]]:
    first, text, end = 0, "", 0
    for number, (cue, lines) in enumerate(_cues(source), 1):
        paused = cue.start - end > _PAUSE
        if text and (paused or len(text) > _LONGEST or _SENTENCE_END.search(text)):
            yield first, text
            text = ""
        first, end = first if text else number, cue.end
        for line in lines:
            said, dashes = _SPEAKER_DASH.subn("", line)
            text = (text + ("\n\n" if dashes else " ") + said).lstrip()
    yield first, text


def _cues(source: Source) -> Iterator[tuple[pysubs2.SSAEvent, list[str]]]:
    """Each cue, with its lines less one that has rolled up from the cue before."""
    content = _WORD_TIME.sub("", source.text())
    is_vtt = content.lstrip().startswith("WEBVTT")
    with source.parsing("a subtitle file"):
        cues = pysubs2.SSAFile.from_string(content, "vtt" if is_vtt else "srt")
    if content.strip() and not cues:
        raise InputError(
            f"{source.name} has no cue with times, as in 00:00:01,000 --> 00:00:02,000. "
            "If it is plain text, end its name in .txt."
        )
    before: list[str] = []
    end = 0
    for cue in cues:
        # After an empty line, WebVTT has comments and the next cue's name.
        said = cue.plaintext.partition("\n\n")[0] if is_vtt else cue.plaintext
        lines = [line.strip() for line in html.unescape(said).splitlines() if line.strip()]
        rolled = is_vtt and cue.start <= end and lines[:1] == before[-1:]
        yield cue, lines[rolled:]
        before, end = lines, cue.end
