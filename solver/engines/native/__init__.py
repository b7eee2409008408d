"""Explicit-state search in WebAssembly, for games of millions of situations."""
