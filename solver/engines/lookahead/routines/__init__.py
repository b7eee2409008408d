"""The native part of the search, in the small language of `executor/compiler/language.py`: parsed, never imported."""
