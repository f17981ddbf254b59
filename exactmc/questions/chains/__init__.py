"""The structure of a finite chain, its laws over time and in the long run, and events."""
