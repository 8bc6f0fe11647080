import io
import os
import sys

import pytest

from fnexpand.errors import InputError
from fnexpand.files import atomic_write, progress


def test_a_file_is_replaced_whole_and_keeps_its_permissions(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("old")
    path.chmod(0o600)
    with atomic_write(path) as file:
        file.write("né")
        file.flush()
        assert path.read_text() == "old"
    assert path.read_bytes() == "né".encode()
    assert path.stat().st_mode & 0o777 == 0o600


def test_an_interrupted_write_leaves_the_old_file_alone(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as file:
        file.write("half")
        raise KeyboardInterrupt
    assert (os.listdir(tmp_path), path.read_text()) == (["notes.txt"], "old")


@pytest.mark.parametrize(("name", "message"), [(".", "is a folder"), ("no/a", "does not exist")])
def test_a_place_that_takes_no_file_is_refused(tmp_path, name, message):
    with pytest.raises(InputError, match=message), atomic_write(tmp_path / name):
        pass


@pytest.mark.parametrize("terminal", [False, True])
def test_progress_shows_on_a_terminal_only(monkeypatch, capsys, terminal):
    class Errors(io.StringIO):
        def isatty(self):
            return terminal

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", errors := Errors())
    for item in progress(range(3), "Counting"):
        print(item)
    assert capsys.readouterr().out == "0\n1\n2\n"
    assert ("Counting" in errors.getvalue()) == terminal
