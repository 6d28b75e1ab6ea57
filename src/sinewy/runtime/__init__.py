"""Model loading and the asset cache."""
