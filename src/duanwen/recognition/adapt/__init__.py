"""Fitting a finished recogniser to a sample of the text that it will meet."""
