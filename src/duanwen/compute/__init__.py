"""Running and training networks, and the array operations that every stage shares."""
