"""Reading documents and entries, and finding the predicates in a parsed text."""
