"""The export as a folder: where it may go, what it replaces, and the merged release."""

import json
import os
import stat

import nltk
import pytest
from nltk.corpus.reader import FramenetCorpusReader
from nltk.corpus.util import LazyCorpusLoader

from fnexpand import DraftFrame, InputError, export
from fnexpand.proposals.storage import files


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def write(small_release, make_proposal):
    def run(folder, lu="snarf.v", **options):
        return export([make_proposal(lu)], folder, framenet=small_release, **options)

    return run


def test_an_earlier_export_is_replaced_only_by_force(tmp_path, write, open_export):
    out = tmp_path / "out"
    write(out)
    (out / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="--force"):
        write(out, "scoff.v")
    write(out, "scoff.v", force=True)
    assert [lu.name for lu in open_export(out).lus()] == ["scoff.v"]
    assert len(list(out.glob("lu/*.xml"))) == 1
    assert (out / "notes.txt").read_text() == "mine"
    assert list(tmp_path.iterdir()) == [out]


def test_an_empty_folder_is_filled(tmp_path, write):
    write(tmp_path)
    assert (tmp_path / "luIndex.xml").is_file()


def test_nothing_else_is_ever_replaced(tmp_path, write, small_release):
    (tmp_path / "thesis.txt").write_text("mine")
    before = contents(tmp_path), contents(small_release)
    for folder, message in [
        (tmp_path, "not an earlier export"),
        (tmp_path / "thesis.txt", "is a file"),
        (small_release, "overlaps"),
        (small_release / "new", "overlaps"),
        (small_release.parent, "overlaps"),
    ]:
        with pytest.raises(InputError, match=message):
            write(folder, force=True)
    assert (contents(tmp_path), contents(small_release)) == before


@pytest.mark.parametrize("failure", [OSError("No space left on device"), KeyboardInterrupt()])
def test_a_failure_midway_changes_nothing(tmp_path, write, monkeypatch, failure):
    def fail(*arguments):
        raise failure

    write(tmp_path / "old")
    before = contents(tmp_path)
    monkeypatch.setattr(files, "write_listing", fail)
    for name in ("old", "new"):
        with pytest.raises(type(failure)):
            write(tmp_path / name, "scoff.v", force=True)
    assert contents(tmp_path) == before
    assert os.listdir(tmp_path) == ["old"]


@pytest.mark.parametrize("merged", [False, True])
def test_files_are_private_and_unlinked_whatever_the_umask(tmp_path, write, open_export, merged):
    umask = os.umask(0)
    try:
        write(tmp_path / "new/out", merged=merged)
    finally:
        os.umask(umask)
    for path in tmp_path.rglob("*"):
        assert not path.lstat().st_mode & (stat.S_IWGRP | stat.S_IWOTH), path
        assert path.is_dir() or path.lstat().st_nlink == 1
    assert len(open_export(tmp_path / "new/out").lus("snarf")[0].exemplars) == 1


@pytest.mark.parametrize(
    ("manifest", "message"),
    [(json.dumps({"format_version": 3}), "Upgrade"), ("[]", "damaged"), ("{", "damaged")],
)
def test_a_manifest_that_cannot_be_read_is_refused(tmp_path, write, manifest, message):
    write(tmp_path / "out")
    (tmp_path / "out/expansion.json").write_text(manifest)
    with pytest.raises(InputError, match=message):
        write(tmp_path / "out", force=True)


def test_a_merged_export_stands_in_for_the_release(
    tmp_path, small_release, make_proposal, open_export, monkeypatch
):
    before = contents(small_release)
    vape = make_proposal("vape.v", None)
    vaping = DraftFrame("f1", "Vaping", "", (vape.id,), ("Ingest_substance",), "accept")
    out = tmp_path / "corpora/framenet_v17"
    export([make_proposal(), vape], out, framenet=small_release, merged=True, drafts=[vaping])
    open_export(out)
    assert contents(small_release) == before

    original = open_export(small_release)
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path), *nltk.data.path])
    fn = LazyCorpusLoader("framenet_v17", FramenetCorpusReader, [])
    added = fn.lu_ids_and_names().items() - original.lu_ids_and_names().items()
    assert sorted(name for _, name in added) == ["snarf.v", "vape.v"]
    assert len(fn.lus()) == len(original.lus()) + 2
    assert set(fn.frame("Ingestion").lexUnit) == {"devour.v", "tuck.v", "snarf.v"}
    assert len(fn.lus("devour")[0].exemplars) == len(original.lus("devour")[0].exemplars) > 0
    assert [r.Parent.name for r in fn.frame_relations("Vaping")] == ["Ingest_substance"]
    assert fn.readme().endswith(original.readme())


@pytest.mark.parametrize("note", ["n" * 40_000, "𝒳;=" * 14_000, ["note"] * 10_000], ids=len)
def test_a_long_field_is_cut_in_the_listing(tmp_path, small_release, make_proposal, note):
    proposal = make_proposal(
        text="He [snarfed]\0 the cake.", definition="eat\0up", extra={"note": note}
    )
    summary = export([proposal], tmp_path / "out", framenet=small_release)
    assert summary.warnings[0].startswith("The note of snarf.v is too long")
    (listed,) = files.read(tmp_path / "out/proposals.csv").proposals
    assert listed.extra["note"].endswith("…")
    assert (listed.examples, listed.definition) == (proposal.examples, "eat up")
