"""Finding the names of the lexicon in text."""
