"""Printers. Each turns the same blocks into one format, and treats every string in them as plain text."""
