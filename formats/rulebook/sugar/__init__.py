"""What the loader expands into other forms, so that no engine knows it."""
