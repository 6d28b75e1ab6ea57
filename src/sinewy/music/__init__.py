"""Motion in, a rhythm and a score out."""
