"""Video frames in, a tracked body out."""
