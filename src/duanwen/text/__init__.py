"""Text as every stage sees it: normalised names, units and spans."""
