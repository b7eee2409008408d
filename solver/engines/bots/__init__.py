"""Bots: every side plays for itself, knowing only what it may. What they find is an estimate, and never a proof."""
