"""The package as users get it."""

import os
import shutil
import subprocess
import sys
import zipfile
from configparser import ConfigParser
from pathlib import Path

import pytest

import fnexpand
from fnexpand.lexicon.wordnet import load_wordnet
from fnexpand.scorers import prepare

ROOT = Path(__file__).resolve().parents[1]
HEAVY = {"torch", "transformers", "onnxruntime", "spacy"}


def modules_after(code):
    script = f"{code}\nimport sys; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stdout.splitlines()[-1].split())


def test_help_loads_nothing_heavy():
    code = "from fnexpand.cli import main; main(['--help'], standalone_mode=False)"
    loaded = modules_after(code)
    assert "fnexpand.cli.export" in loaded
    assert not loaded & {*HEAVY, "nltk", "sklearn"}


def test_reading_framenet_loads_no_model():
    loaded = modules_after("from fnexpand import framenet; framenet.semtypes()")
    assert "nltk" in loaded
    assert not loaded & HEAVY


def test_tagging_loads_only_what_it_needs():
    code = (
        "import spacy, fnexpand.corpus.runs; nlp = spacy.load('en_core_web_sm')\n"
        "nlp.add_pipe('fnexpand'); assert nlp('He snarfed the cake.').spans['fnexpand']"
    )
    prepare("fast", load_wordnet())
    loaded = modules_after(code)
    assert not loaded & {"fnexpand.elements.labeller", "transformers", "sympy", "nltk"}
    assert "fnexpand.scorers" in loaded
    assert not loaded & {"fnexpand.training", "fnexpand.evaluation", "fnexpand.research"}


def test_every_public_name_is_there():
    assert not any(isinstance(getattr(fnexpand, name), type(sys)) for name in fnexpand.__all__)
    with pytest.raises(AttributeError, match="nonesuch"):
        fnexpand.nonesuch  # noqa: B018


def test_the_wheel_holds_every_module_template_and_resource(tmp_path):
    packages = {
        "fnexpand": "fnexpand",
        "spacy_component": "spacy_component",
        "resources": "fnexpand_resources",
    }
    wanted = set()
    for folder, package in packages.items():
        skip = shutil.ignore_patterns("__pycache__", ".*")
        copy = shutil.copytree(ROOT / folder, tmp_path / folder, ignore=skip)
        files = filter(Path.is_file, copy.rglob("*"))
        wanted |= {f"{package}/{file.relative_to(copy).as_posix()}" for file in files}
    for file in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, tmp_path)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path, check=True, capture_output=True)
    (wheel,) = (tmp_path / "dist").iterdir()
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == wanted


def test_a_script_of_the_users_named_spacy_component_hides_nothing(tmp_path, monkeypatch):
    setup = ConfigParser()
    setup.read(ROOT / "setup.cfg")
    # The entry point as it is declared, whenever the package was last installed.
    (installed := tmp_path / "fnexpand-0.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: fnexpand\nVersion: 0\n")
    factories = setup["options.entry_points"]["spacy_factories"]
    (installed / "entry_points.txt").write_text(f"[spacy_factories]{factories}\n")
    (tmp_path / "spacy_component.py").write_text("MINE = True\n")
    monkeypatch.chdir(tmp_path)
    loaded = modules_after("import spacy, fnexpand.corpus; spacy.blank('en').add_pipe('fnexpand')")
    assert "fnexpand.component.pipe" in loaded
    assert "spacy_component" not in loaded


def test_the_top_level_import_registers_the_component():
    import spacy

    import spacy_component

    assert spacy.registry.factories.get("fnexpand") is spacy_component.make_frame_tagger


def test_a_piped_table_takes_letters_that_its_code_page_lacks():
    code = (
        "from fnexpand.cli import main, merge, output\n"
        "merge.merge.callback = lambda: output.print_records([{'lu': 'é中'}], 'table', ['lu'])\n"
        "merge.merge.params.clear(); main(['merge'])"
    )
    variables = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([sys.executable, "-c", code], env=variables, capture_output=True)
    assert done.stdout.decode("cp1252").split() == ["lu", "é\\u4e2d"], done.stderr
