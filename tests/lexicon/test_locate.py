import os
import subprocess
import sys

import pytest

SCRIPT = """
import sys
from fnexpand.lexicon.locate import nltk_corpus
print(nltk_corpus("mine"), "nltk" in sys.modules, sep="\\n")
import nltk
print(nltk_corpus("mine"))
"""


@pytest.mark.parametrize("places", [["second", "third", "nltk_data"], ["nltk_data"]])
def test_a_corpus_is_found_where_nltk_finds_it_without_importing_nltk(tmp_path, places):
    for place in places:
        (tmp_path / place / "corpora" / "mine").mkdir(mode=0o755, parents=True)
    listed = os.pathsep.join(str(tmp_path / place) for place in ("first", "second", "third"))
    home = dict.fromkeys(("HOME", "USERPROFILE"), str(tmp_path))
    env = {**os.environ, **home, "NLTK_DATA": listed}
    lines = subprocess.check_output([sys.executable, "-c", SCRIPT], env=env, text=True).splitlines()
    expected = str(tmp_path / places[0] / "corpora" / "mine")
    assert lines == [expected, "False", expected]
