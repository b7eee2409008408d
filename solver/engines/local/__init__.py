"""Local search over the set-ups, as native code. It finds good ones, and proves nothing."""
