"""What every scorer shares: the protocol, recipes, calibration, pooling and the folder."""
