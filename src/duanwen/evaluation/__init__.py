"""Scores: the one place where the labels of a file that is not trained on are read."""
