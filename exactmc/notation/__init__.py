"""Typed mathematics and events, read with one Lark grammar. Nothing that a user types is ever executed."""
