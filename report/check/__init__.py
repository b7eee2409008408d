"""The reports of `check`, `ask`, `why` and `combos`."""
