"""Counterexample-guided repair: table cells as unknowns."""
