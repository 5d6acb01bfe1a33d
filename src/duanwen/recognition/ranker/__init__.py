"""Candidates, their features, and the ranker that chooses among them."""
