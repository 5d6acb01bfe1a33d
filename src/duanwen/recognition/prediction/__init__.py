"""Predicting whole files, as the workflow does."""
