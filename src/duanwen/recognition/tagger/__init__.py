"""Neural taggers: inputs, a body and a decoder, in folds and variants."""
