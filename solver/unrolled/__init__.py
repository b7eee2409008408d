"""Proofs and examples over play, for games with far too many situations to list. `search.Unrolled` is the way in."""
