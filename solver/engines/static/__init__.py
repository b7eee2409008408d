"""Constraint solving, for a rulebook with no play."""
