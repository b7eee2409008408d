"""The native searches, in the small language of `executor/compiler/language.py`. They are parsed, never imported.

An exported routine works until `fuel` runs out, gives whether it is done, and goes on from there when called again.
"""
