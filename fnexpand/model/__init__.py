"""The scorer: encoders, SDEC-AD, evidence, calibration, training and storage."""
