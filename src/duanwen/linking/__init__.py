"""Linking mentions to a knowledge base, after Li and Jiang (CCKS 2019), and to Wikidata."""
