"""What a page draws of a game, worked out from its keys and types, as JSON for `scripts/board/`."""
