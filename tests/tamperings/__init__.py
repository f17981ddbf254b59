"""Each module has TAMPERINGS: a kind of step, an answer whose derivation has one, and a way to make it false."""
