"""Printed claims, checked against computed answers over ranges of cases."""
