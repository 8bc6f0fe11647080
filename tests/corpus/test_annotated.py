import pytest

from fnexpand import corpus

# The form, lemma, UPOS, XPOS, head and relation of each token.
AXES = "The the DET DT 2 det|axes {} NOUN NNS 3 nsubj|broke break VERB VBD 0 root"
PHASED = (
    "They they PRON PRP 2 nsubj|phased phase VERB VBD 0 root|the the DET DT 6 det|"
    "very very ADV RB 5 advmod|old old ADJ JJ 6 amod|coins coin NOUN NNS 2 obj|"
    "out out ADP RP 2 compound:prt|. . PUNCT . 2 punct"
)


def conllu(sentence, without=()):
    rows = []
    for number, token in enumerate(sentence.split("|"), 1):
        cells = ["_" if at in without else cell for at, cell in enumerate(token.split())]
        rows.append("\t".join([str(number), *cells[:4], "_", *cells[4:], "_", "_"]))
    return "\n".join(rows) + "\n\n"


@pytest.fixture
def found(tmp_path):
    def found(text):
        (tmp_path / "a.conllu").write_text(text)
        (tmp_path / "b.txt").write_text("Pastrami.")
        records = corpus.tag(corpus.read(tmp_path), include_known=True)
        return {(r["source"].rpartition("/")[2], r["lu"]): r["offsets"] for r in records}

    return found


def test_the_users_lemma_names_the_word(found):
    records = found(conllu(AXES.format("axis")) + conllu(AXES.format("axe")))
    assert records["a.conllu:1", "axis.n"] == records["a.conllu:2", "axe.n"] == [[4, 8]]


@pytest.mark.parametrize("without", [(), (3,)], ids=["whole", "no XPOS"])
def test_the_users_parse_joins_a_particle(found, without):
    assert found(conllu(PHASED, without))["a.conllu:1", "phase out.v"] == [[5, 11], [31, 34]]


def test_bare_tokens_are_kept_and_annotated(found):
    sentence = "|".join(f"{form} _ _ _ _ _" for form in ("He", "rebooted", "a", "router", "box"))
    assert found(conllu(sentence))["a.conllu:1", "reboot.v"] == [[3, 11]]
