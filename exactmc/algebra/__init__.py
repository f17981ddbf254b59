"""Exact algebra on FLINT. It knows no Markov words, and nothing else imports flint."""
