"""Remake resources/usage.txt from spaCy's word probabilities (pip install spacy-lookups-data)."""

import gzip
import json
import sys
from collections import defaultdict
from importlib.resources import files

HEADER = """\
# How English forms are written, from en_lexeme_prob of spacy-lookups-data 1.0.5 (MIT licence,
# ExplosionAI GmbH). It counts unedited web text, so it has misspellings, names and abuse.
# Each line: frequency in lower case (ln p + 20), log odds of a capital (0 if below even), forms.
"""
#: The log probability of a form that the table lacks.
ABSENT = -20.0
RAREST_WORD, RAREST_NAME = -17.5, -19.0


def main() -> None:
    table = files("spacy_lookups_data") / "data" / "en_lexeme_prob.json.gz"
    log_p = json.loads(gzip.decompress(table.read_bytes()))
    forms = {form.lower() for form in log_p if form.isascii() and form.isalpha() and len(form) > 2}
    groups = defaultdict(list)
    for form in sorted(forms):
        lower, capital = log_p.get(form, ABSENT), log_p.get(form.title(), ABSENT)
        odds = min(max(int(2 * (capital - lower)) / 2, 0), 3)
        if lower > RAREST_WORD or (odds and capital > RAREST_NAME):
            groups[round(lower - ABSENT), odds].append(form)
    sys.stdout.write(HEADER)
    for (frequency, odds), group in sorted(groups.items()):
        print(frequency, f"{odds:g}", *group)


if __name__ == "__main__":
    main()
