"""A small, fast tagger that is taught by the full recogniser."""
