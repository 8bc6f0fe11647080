"""A language model as one more reviewer, whose answers are opinions and never decisions."""
