"""A rulebook compiled to a small language of whole numbers, and that language to WebAssembly."""
