"""Moves whose legality depends on a secret, for `check` and for `odds` and `mean`."""
