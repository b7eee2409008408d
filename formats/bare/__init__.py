"""Data files that are checked with no rulebook: what each is taken for, and what is found in them together."""
