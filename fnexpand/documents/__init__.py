"""Files into passages with offsets. Nothing here knows English."""
