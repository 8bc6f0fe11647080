"""The trained scorers and a sample text, installed as `fnexpand_resources`."""
