"""Replacing a folder that holds the user's files, whenever the work is interrupted."""

import errno
import os
import shutil
import sys
from itertools import count

import pytest

from fnexpand import workspace
from fnexpand.files import atomic_folder, atomic_write

OWN = {"notes.txt": "mine", "drafts/one.txt": "also mine"}


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def replace(folder):
    with atomic_folder(folder, keep=["notes.txt", "drafts"]) as new:
        fill(new, {"index.xml": "new"})


def finishes(folder, steps, killed):
    """Replaces the folder in a child, which is stopped before its call on a file of this number."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    calls = count()

    def stop(event, arguments):
        if event in ("os.rename", "os.link", "os.rmdir", "ctypes.dlsym") and next(calls) == steps:
            if killed:
                os._exit(1)
            raise KeyboardInterrupt

    try:
        sys.addaudithook(stop)
        replace(folder)
        os._exit(next(calls) > steps)
    finally:
        os._exit(1)


@pytest.mark.parametrize("killed", [True, False])
@pytest.mark.parametrize("in_one_step", [True, False])
def test_the_users_files_stay_in_sight_at_every_step(tmp_path, monkeypatch, killed, in_one_step):
    if not in_one_step:
        monkeypatch.setattr(workspace, "_exchange", lambda *names: False)
    elif not workspace._exchange(*(os.fsencode(tmp_path),) * 2):
        pytest.skip("this disk cannot swap two folders")
    out, seen = tmp_path / "out", set()
    for steps in count():
        fill(out, {"index.xml": "old", **OWN})
        if finishes(out, steps, killed):
            break
        assert out.is_dir() or (killed and not in_one_step)
        found = contents(out if out.is_dir() else next(tmp_path.glob("out.*.old")))
        seen.add(found.pop("index.xml"))
        assert found == OWN
        replace(out)
        assert (os.listdir(tmp_path), contents(out)) == (["out"], {"index.xml": "new", **OWN})
    assert seen == {"old", "new"}


@pytest.mark.parametrize("there", [{}, {"index.xml": "newer"}])
def test_files_that_the_first_version_hid_come_back(tmp_path, there):
    fill(tmp_path / ".out.k3_9xa1b.partial/old", {"index.xml": "old", **OWN})
    fill(tmp_path / "out", there)
    replace(tmp_path / "out")
    assert os.listdir(tmp_path) == ["out"]
    assert contents(tmp_path / "out") == {"index.xml": "new", **OWN}


def test_links_and_modes_are_kept(tmp_path):
    out = tmp_path / "out"
    fill(out, OWN)
    (out / "notes.txt").chmod(0o664)
    (out / "drafts/gone").symlink_to("nowhere")
    replace(out)
    assert (out / "notes.txt").stat().st_mode & 0o777 == 0o664
    assert (out / "notes.txt").stat().st_nlink == 1
    assert os.readlink(out / "drafts/gone") == "nowhere"


def test_a_workspace_in_use_or_of_another_name_is_left_alone(tmp_path):
    fill(tmp_path, {".a.b.k3_9xa1b.partial/new": "another's"})
    with atomic_write(tmp_path / "a") as slow:
        with atomic_write(tmp_path / "a") as quick:
            quick.write("quick")
        slow.write("slow")
    assert contents(tmp_path) == {"a": "slow", ".a.b.k3_9xa1b.partial/new": "another's"}


def test_a_full_disk_is_blamed_on_the_output(tmp_path, run_command, small_release, make_proposal):
    from fnexpand.proposals.records import ProposalFile
    from fnexpand.proposals.storage import files

    def copy(source, target):
        raise OSError(errno.ENOSPC, "No space left on device", str(source), None, str(target))

    files.write(tmp_path / "new.jsonl", ProposalFile([make_proposal()]))
    arguments = (tmp_path / "new.jsonl", "-o", tmp_path / "out", "--framenet", small_release)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shutil, "copyfile", copy)
        said = run_command("export", *arguments, status=1).output
    assert f"no room for {tmp_path / 'out'} (No space left on device). Free some" in said
    assert os.listdir(tmp_path) == ["new.jsonl"]
