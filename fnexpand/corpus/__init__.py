"""Tagging files and NLTK's corpora in flat memory: in one process, in several, or on a cluster."""

from fnexpand.corpus.runs import propose, read, tag
from fnexpand.documents.nltk_corpora import read_nltk

__all__ = ["propose", "read", "read_nltk", "tag"]
