"""One claim, from its question to its verdict."""
