"""`import spacy_component` registers the pipe `fnexpand`, whose code is `fnexpand.component`.

Nothing may depend on this name, since a user's own `spacy_component.py` hides it.
"""

from fnexpand.component import make_frame_tagger

__all__ = ["make_frame_tagger"]
