"""Soft templates: sentences that recur with different entities in them."""
