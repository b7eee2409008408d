"""The turn executor: a rulebook compiled, and played over immutable states."""
