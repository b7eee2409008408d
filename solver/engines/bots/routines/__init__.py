"""The bots, in the small language of `executor/compiler/language.py`. They are parsed, never imported.

They run as WebAssembly, or as Python where the rulebook does not fit. So no result relies on overflow.
"""
