"""The page on which a lexicographer decides on proposals, and the server behind it."""
