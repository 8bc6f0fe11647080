"""SDEC-AD (Yong and Torrent, 2020): the estimator, and the scorer that uses it alone."""
