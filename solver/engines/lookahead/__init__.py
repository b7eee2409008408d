"""Best play in a game that is too large to list: a plan whose worth is exact, and bounds that close in on it."""
