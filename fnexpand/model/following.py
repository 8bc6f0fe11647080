"""Making a model follow the user's lexicon, without retraining."""

from dataclasses import replace

import numpy as np

from fnexpand.errors import InputError
from fnexpand.lexicon.names import plain_name
from fnexpand.lexicon.release import Release
from fnexpand.model.lexicon import read_lexicon
from fnexpand.model.memorise import Encoded, memorise
from fnexpand.model.storage import Model
from fnexpand.model.views import Viewer

_EXEMPLARS = 5


def following(
    model: Model, viewer: Viewer, release: Release, expansion: Release | None = None
) -> Model:
    """The model with exactly the release's units and the expansion's accepted ones in memory."""
    sources = [(release, release.units)]
    if expansion:
        sources.append((expansion, tuple(u for u in expansion.units if u.status == "Accepted")))
    memory = model.memory
    remembered = list(zip(memory.units.name, memory.units.frame, strict=True))
    present, wanted = set(remembered), set()
    for source, units in sources:
        keys = [(plain_name(unit.name), unit.frame) for unit in units]
        if missing := [u for u, key in zip(units, keys, strict=True) if key not in present]:
            lexicon = read_lexicon(source, exemplars=_EXEMPLARS, units=missing)
            added = memorise(lexicon, Encoded.of(lexicon, viewer), model.space, model.sdec)
            memory += replace(added, relations=[[r.parent, r.child] for r in source.relations])
        present.update(keys)
        wanted.update(keys)
    if not wanted:
        raise InputError(f"{release.root} has no lexical units. Give a FrameNet release with some.")
    if present != wanted:
        pairs = zip(memory.units.name, memory.units.frame, strict=True)
        memory = memory.keep(np.array([pair in wanted for pair in pairs]))
    return replace(model, memory=memory)
