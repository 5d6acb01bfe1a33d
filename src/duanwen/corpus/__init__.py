"""Labelled text: CoNLL files, tag schemes and folds."""
