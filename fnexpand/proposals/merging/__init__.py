"""One proposal file from several: of other reviewers, of other corpora, or both."""
