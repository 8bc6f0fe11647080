"""`propose`, interrupted and run again."""

import os

import pytest

from fnexpand.corpus import tagger

LINES = [
    f"She {verb} the {noun} before noon."
    for noun in ("cake", "message", "blort", "servers")
    for verb in ("snarfed", "glorped", "retweeted")
]


@pytest.fixture
def run(tmp_path, run_command, monkeypatch):
    """Proposes from two lines a block. Gives the file, or None, and the number of blocks tagged."""
    gather = tagger.Tagger.gather
    monkeypatch.setattr(tagger, "BLOCK", 80)
    monkeypatch.setattr("fnexpand.corpus.checkpoint._WORK_PER_SAVE", 0)

    def propose(name, *flags, lines=LINES, stop_after=None):
        tagged = []

        def counted(self, block, **options):
            if len(tagged) == stop_after:
                raise KeyboardInterrupt
            tagged.append(block)
            return gather(self, block, **options)

        monkeypatch.setattr(tagger.Tagger, "gather", counted)
        (tmp_path / "in.txt").write_text("\n\n".join(lines))
        out = tmp_path / name
        run_command("propose", tmp_path / "in.txt", "-o", out, *flags, status=int(bool(stop_after)))
        return out.read_bytes() if out.exists() else None, len(tagged)

    return propose


def test_a_run_resumes_and_gives_the_same_file(tmp_path, run):
    whole, blocks = run("whole.jsonl")
    assert b"snarf.v" in whole
    assert run("new.jsonl", stop_after=2) == (None, 2)
    assert run("new.jsonl", stop_after=1) == (None, 1)
    assert run("new.jsonl") == (whole, blocks - 3)
    assert sorted(os.listdir(tmp_path)) == ["in.txt", "new.jsonl", "whole.jsonl"]


@pytest.mark.parametrize(
    ("flags", "lines"),
    [
        ((), [*LINES[:3], "He phished the bank before noon.", *LINES[4:8]]),
        ((), LINES[:4]),
        (("--pos", "n"), LINES[:8]),
        (("--max-examples", 1), LINES[:8]),
    ],
)
def test_another_text_or_setting_starts_afresh(run, flags, lines):
    run("new.jsonl", stop_after=3)
    assert run("new.jsonl", *flags, lines=lines) == run("whole.jsonl", *flags, lines=lines)


def test_a_cut_checkpoint_is_passed_over(tmp_path, run):
    run("new.jsonl", stop_after=2)
    os.truncate(tmp_path / ".new.jsonl.resume", 500)
    assert run("new.jsonl", lines=LINES[:6]) == run("whole.jsonl", lines=LINES[:6])
