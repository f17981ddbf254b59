"""exactmc beside its exact peers, on the same inputs in one run: python -m benchmarks --help."""
