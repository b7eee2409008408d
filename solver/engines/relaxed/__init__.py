"""Bounds on a score, by branch and cut on a linear relaxation of the terms."""
