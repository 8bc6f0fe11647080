"""Finding the predicates of a parsed text. `predicates` is the way in."""
