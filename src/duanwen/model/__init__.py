"""The model folder, and the Python interface to it."""
