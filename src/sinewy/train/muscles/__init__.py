"""The muscle encoder: its data, training and evaluation."""
