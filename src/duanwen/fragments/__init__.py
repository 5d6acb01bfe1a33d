"""Extra training text that looks like queries: short, unpunctuated, and full of new names."""
