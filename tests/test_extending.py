"""The scorer and the input format of `architecture.md` work with one file and one line each."""

import ast
import json
import re
import sys
from pathlib import Path
from types import ModuleType

from fnexpand.documents.formats import FORMATS
from fnexpand.proposals.storage import files
from fnexpand.scorers import MODELS
from fnexpand.scoring.folder import write_folder

PAGE = (Path(__file__).resolve().parents[1] / "docs/architecture.md").read_text(encoding="utf-8")
CUES = "[00:01.00]Yes.\n[00:03.00]He snarfed it.\n"


def test_a_toy_scorer_tags_a_new_format(tmp_path, monkeypatch, run_command):
    steps = re.findall(
        r"`(\S+)\.py`:\n\n```py\n(.*?)```\n\nAdd `(.*?)` to `(\w+)`", PAGE, re.DOTALL
    )
    for file, code, line, table in steps:
        module = ModuleType(file.replace("/", "."))
        exec(code, vars(module))
        monkeypatch.setitem(sys.modules, module.__name__, module)
        [added] = ast.literal_eval(f"{{{line}}}").items()
        monkeypatch.setitem({"MODELS": MODELS, "FORMATS": FORMATS}[table], *added)
    monkeypatch.chdir(tmp_path)
    write_folder(sys.modules["fnexpand.scoring.toy"].Toy("Motion").stored(), Path("toy"))
    Path("song.lrc").write_text(CUES)

    record = json.loads(
        run_command("tag", "song.lrc", "--model", "toy", "--format", "jsonl").stdout
    )
    assert (record["source"], record["lu"], record["frame"]) == ("song.lrc:2", "snarf.v", "Motion")
    run_command("propose", "song.lrc", "--model", "toy", "-o", "new.jsonl")
    assert [(p.lu, p.frame) for p in files.read("new.jsonl").proposals] == [("snarf.v", "Motion")]
