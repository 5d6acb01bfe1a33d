"""The workflow: its config, the layout of `results/`, what each result was made from, and running it."""
