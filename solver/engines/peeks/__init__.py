"""Whether the legal moves of a side depend on what it cannot know."""
