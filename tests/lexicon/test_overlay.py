"""`with_expansion`: the release and an export as one lexicon."""

import json
import pickle

import nltk
import numpy as np
import pytest
from nltk.corpus.reader.framenet import FramenetError

from fnexpand import DraftFrame, ExpandedFramenetReader, InputError, export
from fnexpand import framenet as fn
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.release import Release
from fnexpand.scoring.training_set import read_training_set


@pytest.fixture
def expand(tmp_path, make_proposal, monkeypatch):
    """Exports an accepted LU, an undecided one, and a new frame with one LU."""
    monkeypatch.setattr(nltk.data, "path", list(nltk.data.path))
    vape = make_proposal("vape.v", None, "She [vapes].", decision="accept", definition="inhale")
    proposals = [make_proposal(decision="accept"), make_proposal("scarf down.v", text=""), vape]
    vaping = DraftFrame("f1", "Vaping", "", (vape.id,), ("Ingest_substance",), "accept")

    def run(name="out", **options):
        return export(proposals, tmp_path / name, drafts=[vaping], **options).folder

    return run


def everything(reader):
    """What NLTK's methods report, in a form that can be compared."""
    return {
        "units": {(u.ID, u.name, u.status, u.frame.name, u.definition) for u in reader.lus()},
        "frames": {(f.ID, f.name, tuple(f.FE), frozenset(f.lexUnit)) for f in reader.frames()},
        "by frame": sorted(lu.name for lu in reader.lus(frame="Ingestion|Vaping")),
        "by lemma": [frame.name for frame in reader.frames_by_lemma("^(snarf|vape)")],
        "relations": [(r.superFrame.name, r.subFrame.name) for r in reader.frame_relations()],
        "roles": [(r.superFE.ID, r.subFE.ID) for r in reader.fe_relations()],
        "sentences": sorted((s.LU.name, s.text, s.Target) for s in reader.exemplars()),
    }


@pytest.mark.parametrize("merged", [False, True])
def test_the_overlay_reads_like_a_merged_export(expand, small_release, open_export, merged):
    plain = ExpandedFramenetReader(small_release)
    overlay = plain.with_expansion(expand(framenet=small_release, merged=merged))
    whole = open_export(expand("whole", framenet=small_release, merged=True))
    assert everything(overlay) == everything(whole)
    assert len(overlay.lus()) == len(plain.lus()) + 3
    with pytest.raises(FramenetError):
        plain.frame("Vaping")


def test_a_new_frame_is_one_object_however_it_is_reached(expand, small_release):
    overlay = ExpandedFramenetReader(small_release).with_expansion(expand(framenet=small_release))
    frame = overlay.frame("Vaping")
    assert frame is overlay.frame(frame.ID) is overlay.lus("^vape")[0].frame
    assert frame.frameRelations[0].Parent.ID == overlay.frame("Ingest_substance").ID
    assert pickle.loads(pickle.dumps(overlay)).frame("Vaping").ID == frame.ID


def test_accepted_units_count_as_known(tmp_path, expand):
    folder = expand()
    files = set(tmp_path.rglob("*"))
    overlay = fn.with_expansion(f"{folder}/")
    snarf, scarf, vape = overlay.assign_many(["snarf.v", "scarf down.v", "vape.v"])
    assert (snarf.status, snarf.frame) == ("known", "Ingestion")
    assert (vape.status, vape.frame) == ("known", "Vaping")
    assert scarf.status != "known"
    assert fn.assign("snarf.v").status != "known"
    (lu,) = overlay.lus(r"^snarf")
    assert np.linalg.norm(overlay.embed(lu)) == pytest.approx(1, abs=1e-3)
    assert set(tmp_path.rglob("*")) == files


def test_what_is_no_expansion_of_this_release_is_refused(tmp_path, expand, small_release):
    folder = expand(framenet=small_release)
    plain = ExpandedFramenetReader(small_release)
    with pytest.raises(InputError, match="fnexpand export"):
        plain.with_expansion(tmp_path)
    manifest = folder / "expansion.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"release": "1.5"}))
    with pytest.raises(InputError, match=r"expands FrameNet 1\.5, not 1\.7"):
        plain.with_expansion(folder)


def test_any_number_of_expansions_join(tmp_path, expand, make_proposal, small_release):
    first = expand(framenet=small_release)
    more = [
        make_proposal("chomp.v", decision="accept"),
        make_proposal("juul.v", "Vaping", decision="accept"),
    ]
    second = export(more, tmp_path / "second", framenet=small_release, expansion=first).folder
    lexicon = Lexicon(small_release, [first, second, first])
    assert lexicon.names - Lexicon(small_release).names == {
        "snarf.v",
        "vape.v",
        "chomp.v",
        "juul.v",
    }
    assert lexicon.knows("Juul.v") and not lexicon.knows("scarf down.v")
    assert [frame.name for frame in lexicon.new_frames] == ["Vaping"]
    assert "Ingestor" in [element.name for element in lexicon.frame("Ingestion").elements]
    plain = ExpandedFramenetReader(small_release)
    both = plain.with_expansion([first, second])
    assert set(both.frame("Vaping").lexUnit) == {"vape.v", "juul.v"}
    assert everything(both) == everything(plain.with_expansion(first).with_expansion(second))
    assert [a.status for a in both.assign_many(["snarf.v", "chomp.v", "juul.v"])] == ["known"] * 3


def test_in_an_export_as_the_release_only_reviewed_units_count(expand, small_release):
    whole = expand(framenet=small_release, merged=True)
    assert Lexicon(whole).names - Lexicon(small_release).names == {"snarf.v", "vape.v"}
    labels = {unit.name for unit in read_training_set(Release(whole), exemplars=1).units}
    assert labels == Lexicon(whole).names
    snarf, scarf = ExpandedFramenetReader(whole).assign_many(["snarf.v", "scarf down.v"])
    assert snarf.status == "known" != scarf.status
