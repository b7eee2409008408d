"""TripleA game files, read as the game's own source reads them."""
