"""From a rulebook to a decision process over sets of spaces, where the order of the steps allows that."""
