"""State abstraction: an expansion seen as a set of spaces, which makes best play on a large board tractable."""
