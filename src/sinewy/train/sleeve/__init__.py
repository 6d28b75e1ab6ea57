"""The sleeve paper's method and competitors, and the measurement of all methods."""
