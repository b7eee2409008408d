"""A first rulebook for some bare sheets, which says what `check` guessed of them."""
