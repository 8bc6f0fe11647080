"""`--elements`, on `tag` and `propose`."""

import json
import random
import subprocess
import sys
from collections import defaultdict

import pytest
import spacy

from fnexpand import corpus
from fnexpand.files import resource
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.proposals.storage import files

SENTENCES = [
    "The old woman sold her “antique” bicycle to a neighbour for €20.",
    "My café’s 🍰 baker gobbled down the first pastrami of the day.",
    "They walked from the station to the ofﬁce at noon.",
    "She gave the important documents to her younger brother.",
]
GAPS = [" "] * 12 + ["  ", "\n", "\r\n", "\t", "\xa0", " \u200b", " <b>", "</b> ", "&nbsp;"]
PARSE = ("--elements", "--include-known")


def records_of(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def roles(records, word):
    [record] = (record for record in records if record["text"] == word)
    return {element["name"]: element["text"] for element in record["elements"]}


def untidy(rng):
    words = " ".join(rng.sample(SENTENCES, 2)).replace("important", "impor-\ntant").split(" ")
    return "".join(word + rng.choice(GAPS) for word in words)


def test_an_elements_text_is_the_documents_at_its_offsets(tmp_path, run_command):
    rng = random.Random(0)
    paragraphs = [untidy(rng) for _ in range(6)]
    (tmp_path / "a.txt").write_bytes("\n\n".join(paragraphs).encode("utf-8-sig"))
    (tmp_path / "b.html").write_bytes("".join(f"<p>{p}</p>" for p in paragraphs).encode())
    lines = (json.dumps({"text": untidy(rng) + "\n\n" + untidy(rng)}) for _ in range(2))
    (tmp_path / "c.jsonl").write_text("\n".join(lines))
    documents = defaultdict(str)
    for passage in corpus.read(tmp_path):
        documents[passage.source] += passage.text
    documents[str(tmp_path / "a.txt")] = "\n\n".join(paragraphs)
    records = records_of(run_command("tag", tmp_path, *PARSE, "--format", "jsonl"))
    for record in records:
        document = documents[record["source"]]
        bounds = [n for e in record["elements"] for part in e["offsets"] for n in part]
        assert bounds == sorted(bounds)
        for element in record["elements"]:
            assert element["text"] == " ".join(document[a:b] for a, b in element["offsets"])
    # The words are also the right ones: tidying leaves the same sentence each time.
    first = [r["elements"][0]["text"] for r in records if r["lu"] == "sell.v"]
    assert first and all(text.startswith("The ") and text.endswith("woman") for text in first)
    assert {r["source"] for r in records if r["elements"]} == set(documents)


@pytest.mark.parametrize("heads", ["2 nsubj,0 root,4 det,2 obj,7 case,7 det,2 obl", "_ _," * 7])
def test_a_foreign_or_missing_parse_gives_the_elements_of_plain_text(tmp_path, run_command, heads):
    (tmp_path / "a.txt").write_text(text := "She sold a bicycle to the neighbour")
    rows = [
        "\t".join([str(n), word, "_", "_", "_", "_", *head.split(), "_", "_"])
        for n, (word, head) in enumerate(zip(text.split(), heads.split(","), strict=False), 1)
    ]
    (tmp_path / "a.conllu").write_text("\n".join(rows) + "\n\n")
    plain, given = (
        roles(records_of(run_command("tag", tmp_path / name, *PARSE, "--format", "jsonl")), "sold")
        for name in ("a.txt", "a.conllu")
    )
    assert given == plain and plain["Seller"] == "She"


def test_the_table_names_each_element_beside_its_words(tmp_path, run_command):
    (path := tmp_path / "a.txt").write_text("The old\nwoman sold a bicycle.")
    header, *rows = run_command("tag", path, *PARSE).stdout.splitlines()
    assert any(row[header.index("elements") :].startswith("[Seller The old woman]") for row in rows)


def test_propose_labels_the_examples_of_a_file_that_has_none(tmp_path, run_command):
    (path := tmp_path / "a.txt").write_text("Well. He gobbled down the pastrami.")
    run_command("propose", path, "-o", output := tmp_path / "p.csv")
    assert "elements" not in output.read_text(encoding="utf-8").partition("\n")[2]
    assert "; 2 examples labelled" in run_command("propose", path, "-o", output, *PARSE).stdout
    proposals = files.read(output).proposals
    [word] = (p for p in proposals if p.lu == "gobble down.v")
    [example] = word.examples
    assert example.frame == word.frame
    assert example.elements[0].as_record(example.text)["text"] == "He"
    same = corpus.propose(corpus.read(path), elements=True)
    assert [p.examples for p in same] == [p.examples for p in proposals]


def test_a_sweep_labels_wordnets_sentences(tmp_path, run_command, monkeypatch):
    monkeypatch.setattr(WordNet, "names", lambda *_: ["reboot.v", "wolf down.v"])
    run_command("propose", "--wordnet", "--pos", "v", "--elements", "-o", out := tmp_path / "p.csv")
    examples = [(e, p.frame) for p in files.read(out).proposals for e in p.examples]
    assert all(example.frame == frame for example, frame in examples)
    assert any(example.elements for example, _ in examples)


@pytest.mark.parametrize("command", ["tag", "propose"])
def test_a_damaged_labeller_is_refused_before_any_tagging(tmp_path, run_command, command):
    (model := tmp_path / "model").mkdir()
    for file in resource("fast").iterdir():
        (model / file.name).symlink_to(file)
    (model / "elements.safetensors").write_bytes(b"cut short")
    (path := tmp_path / "a.txt").write_text("Oh.")
    output = ["-o", tmp_path / "p.jsonl"] * (command == "propose")
    result = run_command(command, path, *output, "--elements", "--model", model, status=1)
    assert "elements.safetensors is missing or damaged" in result.output
    assert not (tmp_path / "p.jsonl").exists()


@pytest.mark.parametrize("command", ["tag", "propose"])
def test_a_pipeline_without_a_parser_is_refused(tmp_path, run_command, command):
    spacy.blank("en").to_disk(pipeline := tmp_path / "pipeline")
    (path := tmp_path / "a.txt").write_text("He gobbled down the pastrami.")
    output = ["-o", tmp_path / "p.jsonl"] * (command == "propose")
    result = run_command(command, path, *output, "--elements", "--spacy-model", pipeline, status=1)
    assert "has no parser" in result.output


def test_without_the_flag_nothing_of_the_labeller_is_imported(tmp_path):
    (tmp_path / "a.txt").write_text("He gobbled down the pastrami.")
    script = """if True:
        import sys
        from fnexpand.cli import main

        def run(line):
            main(line.split(), standalone_mode=False)

        run("tag a.txt --format jsonl")
        run("propose a.txt -o p.jsonl")
        assert not [name for name in sys.modules if name.startswith("fnexpand.elements")]
        run("export p.jsonl -o out")
        assert "fnexpand.elements.labeller" not in sys.modules
    """
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    assert b"pastrami" in done.stdout and b"elements" not in done.stdout
