"""Birth-death and climb-or-reset chains on infinitely many states."""
