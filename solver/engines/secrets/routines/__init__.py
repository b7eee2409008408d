"""The native listing, in the small language of `executor/compiler/language.py`: parsed, never imported."""
