"""FrameNet and WordNet as plain records, and where their data lies."""
