import json
import subprocess
import sys

import pytest
import spacy
import torch
from spacy import displacy
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import ignore_error
from spacy.vocab import Vocab

from fnexpand.errors import InputError
from fnexpand.proposals.propose import propose

TEXT = "Mary has snarfed 3 cakes. The engineers spun it up."
TEXTS = [TEXT, "", "It is.", "She doomscrolled all night.", "They retweeted the meme."] * 2


def names(doc, key="fnexpand"):
    return [span._.fn_lu for span in doc.spans[key]]


def tag(nlp, text, **config):
    return nlp.create_pipe("fnexpand", config=config)(nlp(text))


def test_an_unseen_word_gets_a_frame_or_is_anomalous(tagging):
    doc = tagging("Mary has snarfed 3 books.")
    (span,) = doc.spans["fnexpand"]
    assert (span.text, span._.fn_lu, span._.fn_offsets) == ("snarfed", "snarf.v", [[9, 16]])
    first = span._.fn_candidates[0]
    outcomes = [("assigned", first["frame"], first["frame"]), ("anomalous", None, "ANOMALOUS")]
    assert (span._.fn_status, span._.fn_frame, span.label_) in outcomes
    assert span.label_ in tagging.get_pipe("fnexpand").labels
    assert len(span._.fn_candidates) == 5
    assert span._.fn_confidence == first["probability"]
    assert 0 <= span._.fn_anomaly_score <= 1


def test_a_particle_verb_split_by_its_object_has_two_parts(tagging):
    doc = tagging(TEXT)
    span = doc.spans["fnexpand"][-1]
    assert (span._.fn_lu, span.text) == ("spin up.v", "spun it up")
    assert [TEXT[start:end] for start, end in span._.fn_offsets] == ["spun", "up"]


def test_the_settings_choose_what_is_tagged_and_where(nlp):
    text = "She ate and snarfed the blorts."
    assert names(tag(nlp, text)) == ["snarf.v", "blort.n"]
    assert names(tag(nlp, text, pos="N", spans_key="sc"), "sc") == ["blort.n"]
    doc = tag(nlp, text, include_known=True, anomaly_recall=0)
    spans = doc.spans["fnexpand"]
    assert [span._.fn_status for span in spans] == ["known", "assigned", "assigned"]
    assert spans[0].label_ == "Ingestion"


@pytest.mark.parametrize(
    "config", [{"pos": ["noun"]}, {"pos": []}, {"anomaly_recall": 70}, {"batch_size": 0}]
)
def test_a_wrong_setting_is_named(config):
    with pytest.raises(InputError, match=next(iter(config))):
        spacy.blank("en").add_pipe("fnexpand", config=config)


@pytest.mark.parametrize(
    "text", ["", " \n", "It is.", "...", "\0\x1b", "😀 你好 שלום", "a" * 3000, "[SEP] <t> \u0301"]
)
def test_a_text_without_a_target_has_an_empty_group(tagging, text):
    (doc,) = tagging.pipe([text])
    assert names(doc) == []


def test_a_sentence_past_512_word_pieces_is_tagged_to_its_end(tagging):
    with tagging.select_pipes(disable=["parser", "ner"]):
        doc = tagging("the man saw the house and " * 150 + "he snarfed the food")
    assert names(doc)[-1] == "snarf.v"


def test_an_unmapped_part_of_speech_is_left_alone(tagging, nlp):
    doc = nlp("He snarfed the food.")
    doc[1].pos_, doc[1].tag_ = "X", "NEW-TAG"
    assert set(names(tagging.get_pipe("fnexpand")(doc))) <= {"snarf.v", "snarfed.a"}


def test_pipe_keeps_every_text_and_gives_the_answers_of_single_calls(tagging, answers):
    docs = list(tagging.pipe(TEXTS, batch_size=3))
    assert [doc.text for doc in docs] == TEXTS
    assert list(map(answers, docs)) == [answers(tagging(text)) for text in TEXTS]


def test_several_processes_give_the_same_answers_after_torch_has_used_threads(tagging, answers):
    threads = torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        torch.ones(500, 500).exp().sum()
        alone = list(map(answers, tagging.pipe(TEXTS, batch_size=3)))
        assert list(map(answers, tagging.pipe(TEXTS, batch_size=3, n_process=2))) == alone
    finally:
        torch.set_num_threads(threads)


def test_the_factory_needs_no_import_and_costs_other_pipelines_nothing():
    script = "import spacy, sys; en = spacy.blank('en'); m = [*sys.modules]; "
    script += "en.add_pipe('fnexpand'); print(*m)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "fnexpand.component" in modules
    assert not {"fnexpand.scoring", "transformers", "nltk"} & set(modules)


def test_answers_survive_a_doc_bin(tagging, answers):
    doc = tagging(TEXT)
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (loaded,) = DocBin().from_bytes(stored).get_docs(Vocab())
    assert answers(loaded) == answers(doc)


def test_a_vector_survives_json(tagging):
    doc = tagging(TEXT)
    written = json.dumps(doc.to_json(underscore=["fn_vector"]))
    loaded = Doc(Vocab()).from_json(json.loads(written))
    before, after = ([span._.fn_vector for span in d.spans["fnexpand"]] for d in (doc, loaded))
    assert before == after and before[0]


def test_offsets_follow_a_span_into_a_merged_doc(tagging):
    doc = Doc.from_docs([tagging("It is."), tagging(TEXT)])
    offsets = doc.spans["fnexpand"][-1]._.fn_offsets
    assert [doc.text[start:end] for start, end in offsets] == ["spun", "up"]
    assert "spin up.v" in {proposal.lu for proposal in propose([doc])}


def test_it_works_in_a_memory_zone(tagging):
    for _ in range(2):
        with tagging.memory_zone():
            assert [names(doc) for doc in tagging.pipe(["He glorped it."])] == [["glorp.v"]]


def test_displacy_shows_the_spans(tagging):
    doc = tagging(TEXT)
    page = displacy.render(doc, style="span", options={"spans_key": "fnexpand"})
    assert doc.spans["fnexpand"][0].label_ in page


def test_score_compares_with_a_reference(tagging):
    predicted, reference = tagging(TEXT), tagging(TEXT)
    reference.spans["fnexpand"] = [reference.spans["fnexpand"][0]]
    scores = tagging.get_pipe("fnexpand").score([Example(predicted, reference)])
    assert scores["spans_fnexpand_r"] == 1
    assert scores["spans_fnexpand_p"] == pytest.approx(1 / len(names(predicted)))


def test_it_works_after_the_medium_pipeline():
    nlp = pytest.importorskip("en_core_web_md").load()
    nlp.add_pipe("fnexpand")
    assert {"snarf.v", "spin up.v"} <= set(names(nlp(TEXT)))


@pytest.mark.filterwarnings("ignore:.*W108")
@pytest.mark.parametrize("absent", ["tagger", "attribute_ruler"])
def test_a_missing_component_is_named(tagging, absent):
    with pytest.raises(InputError, match=absent):
        tagging("I can't say who snarfed the cake.", disable=[absent])


def test_the_lemmatiser_is_not_needed(tagging):
    assert names(tagging(TEXT, disable=["lemmatizer"])) == names(tagging(TEXT)) != []


def test_another_language_is_refused():
    with pytest.raises(InputError, match=r'English.*"de"'):
        spacy.blank("de").add_pipe("fnexpand")


def test_pipe_obeys_the_error_handler(nlp):
    component = nlp.create_pipe("fnexpand")
    docs = [nlp.make_doc("Not tagged."), nlp(TEXT)]
    with pytest.raises(InputError, match="parts of speech"):
        list(component.pipe(docs, batch_size=1))
    component.set_error_handler(ignore_error)
    assert [doc.text for doc in component.pipe(docs, batch_size=1)] == [TEXT]
