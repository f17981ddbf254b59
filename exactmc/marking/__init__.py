"""Verdicts on typed answers. `exact` needs a proof and `wrong` a counter-example; anything less goes to a person."""
