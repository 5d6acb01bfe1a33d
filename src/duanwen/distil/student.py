"""Train the student: one tagger with no encoder, on text that the full recogniser labels."""
