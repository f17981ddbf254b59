"""Models: validated once, immutable afterwards."""
