"""Local search in the small language of `executor/compiler/language.py`. These files are parsed, never imported."""
