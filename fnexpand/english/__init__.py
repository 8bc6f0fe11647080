"""All that knows English: lemmas, spellings, entries as typed, and the predicate finder."""
