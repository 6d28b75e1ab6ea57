"""The muscle encoder: its teacher, data, training and evaluation."""
