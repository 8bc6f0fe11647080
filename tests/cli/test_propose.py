from dataclasses import replace

import pytest
from click.testing import CliRunner

from fnexpand.cli import main
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.proposals.storage import files


def run(*arguments, text=None):
    arguments = ["propose", *map(str, arguments)]
    return CliRunner().invoke(main, arguments, input=text, catch_exceptions=False)


def proposals(path):
    return {proposal.lu: proposal for proposal in files.read(path).proposals}


@pytest.mark.parametrize("name", ["new.jsonl", "new.csv"])
def test_more_text_adds_to_a_file_and_keeps_its_decisions(tmp_path, name):
    output = tmp_path / name
    assert "1 new" in run("-", "-o", output, text="He snarfed\r\nthe cake.").stdout
    file = files.read(output)
    (first,) = file.proposals
    (example,) = first.examples
    assert (example.text, example.offsets) == ("He snarfed the cake.", ((3, 10),))
    assert example.source == "-"
    files.write(output, replace(file, proposals=[replace(first, decision="reject")]))

    run("-", "-o", output, text="She snarfed the bread. They doomscrolled.")
    after = proposals(output)
    snarf = after["snarf.v"]
    assert (snarf.id, snarf.decision, snarf.count) == (first.id, "reject", 2)
    assert "doomscroll.v" in after


@pytest.mark.parametrize(("clicks", "frames"), [(1, ["Animals"]), (2, ["Animals", "Gizmo"])])
def test_two_senses_give_two_proposals_and_a_stray_use_does_not(tmp_path, clicks, frames):
    animal = ["The cat caught a mouse in the barn.", "A mouse nibbled the cheese and squeaked."]
    animal += ["Owls hunt mice and other rodents."]
    device = ["Click the icon with the computer mouse.", "Plug the mouse into the computer."]
    run("-", "-o", tmp_path / "new.jsonl", text="\n\n".join(animal + device[:clicks]))
    found = files.read(tmp_path / "new.jsonl").proposals
    assert sorted(p.frame for p in found if p.lu == "mouse.n") == frames


@pytest.mark.parametrize(
    ("text", "glosses"),
    [
        (
            "Inflation rose to 5 percent. The firm bought a 20 percent stake in the bank.",
            {"inflation.n": "increase in prices", "stake.n": "legal share"},
        ),
        ("He hammered a wooden stake into the ground.", {"stake.n": "post"}),
    ],
)
def test_a_proposal_has_the_gloss_of_the_sense_that_was_meant(tmp_path, text, glosses):
    run("-", "-o", tmp_path / "new.jsonl", text=text)
    found = proposals(tmp_path / "new.jsonl")
    for lu, words in glosses.items():
        assert words in found[lu].definition


def test_rare_words_and_the_text_can_be_kept_out(tmp_path):
    output = tmp_path / "new.jsonl"
    text = "He snarfed the cake. She snarfed the cake. They doomscrolled."
    run("-", "-o", output, "--min-count", 2, "--max-examples", 0, text=text)
    assert list(proposals(output)) == ["snarf.v"]
    assert "snarfed the cake" not in output.read_text(encoding="utf-8")


def test_the_file_is_written_although_one_text_was_skipped(tmp_path):
    (tmp_path / "a.txt").write_text("He snarfed the cake.")
    (tmp_path / "b.txt").write_bytes(b"caf\xe9")
    result = run(tmp_path, "-o", tmp_path / "new.csv")
    assert result.exit_code == 1
    assert "b.txt" in result.stderr
    assert list(proposals(tmp_path / "new.csv")) == ["snarf.v"]


def test_a_file_in_the_folder_of_texts_is_not_read_as_one(tmp_path):
    (tmp_path / "a.txt").write_text("He snarfed the cake.")
    run(tmp_path, "-o", tmp_path / "new.csv")
    first = proposals(tmp_path / "new.csv")
    assert run(tmp_path, "-o", tmp_path / "new.csv").exit_code == 0
    assert proposals(tmp_path / "new.csv") == first


def test_the_sweep_takes_the_chosen_part_of_wordnet(tmp_path, monkeypatch):
    few = {"v": ["eat.v", "gobble up.v", "snarf.v"], "n": ["aardvark.n"]}
    monkeypatch.setattr(WordNet, "names", lambda _, pos: few[pos])
    run("--wordnet", "--pos", "v", "-o", tmp_path / "new.csv")
    assert set(proposals(tmp_path / "new.csv")) == {"gobble up.v", "snarf.v"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "new.csv"], "either a PATH or --wordnet"),
        (["-", "--wordnet", "-o", "new.csv"], "either a PATH or --wordnet"),
        (["--wordnet", "--min-count", "2", "-o", "new.csv"], "for texts"),
        (["-", "-o", "new.ods"], ".csv"),
        (["-", "-o", "new.csv"], "is empty"),
        (["-", "-o", "new.csv", "--jobs", "2", "--scheduler", "tcp://127.0.0.1:0"], "not both"),
    ],
)
def test_a_mistake_writes_nothing(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    result = run(*arguments)
    assert result.exit_code != 0
    assert message in result.stderr
    assert not list(tmp_path.iterdir())
