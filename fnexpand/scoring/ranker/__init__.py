"""The default scorer, which ranks frames by SDEC-AD and by other features."""
