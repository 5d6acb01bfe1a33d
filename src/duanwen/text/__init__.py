"""Text as every stage sees it: folded names, units and spans."""
