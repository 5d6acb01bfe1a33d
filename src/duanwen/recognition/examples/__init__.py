"""Query-like training examples, made from pieces of the training sentences and names from the lexicon."""
