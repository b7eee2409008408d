"""`check`, `ask`, `why`, `combos` and `report`."""
