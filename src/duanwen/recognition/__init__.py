"""Finding and typing entities: examples, taggers, templates and the ranker, and the `Recogniser` of them."""
