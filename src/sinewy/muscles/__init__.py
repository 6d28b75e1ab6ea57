"""Motion in, muscle activation out, and back."""
