"""The pretrained encoder: prepared once, then run once over each text."""
