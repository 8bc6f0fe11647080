"""Write the two corpora whose first proposals are in field_terms.tsv, into the working folder."""

from pathlib import Path

import nltk
from lxml import etree
from nltk.corpus import reuters
from nltk.tokenize.treebank import TreebankWordDetokenizer

WORDS = 200_000

stories, size = [], 0
for story in (name for name in reuters.fileids() if name.startswith("test/")):
    stories.append(reuters.raw(story))
    size += len(stories[-1].split())
    if size >= WORDS:
        break
Path("reuters.txt").write_text("\n\n".join(stories), encoding="utf-8")

with nltk.data.find("corpora/biocreative_ppi/bc_sentences.xml").open() as file:
    root = etree.parse(file, etree.XMLParser(recover=True))
join = TreebankWordDetokenizer().detokenize
sentences = (join(" ".join(sentence.itertext()).split()) for sentence in root.iter("sentence"))
Path("biocreative_ppi.txt").write_text("\n\n".join(sentences), encoding="utf-8")
