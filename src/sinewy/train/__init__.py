"""Data sets, networks, trainers and evaluation: the only users of PyTorch."""
