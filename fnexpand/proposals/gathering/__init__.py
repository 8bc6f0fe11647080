"""From the occurrences of a word to a proposal for each of its senses."""
