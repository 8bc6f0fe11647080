"""The `paper` suite: the tables and curves of Yong and Torrent (2020)."""
