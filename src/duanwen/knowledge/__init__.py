"""Outside knowledge: Wikidata, Wikipedia, name lists and word vectors become tables."""
