"""The best connected set of spaces within a budget, found exactly."""
