"""The printer for Python, which plays small games, and numbers of any size, over immutable states."""
