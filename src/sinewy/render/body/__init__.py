"""A skinned figure with its muscles coloured by activation."""
