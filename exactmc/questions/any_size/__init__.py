"""Chains whose size is a letter: formulas derived from a recurrence and proved by substitution."""
