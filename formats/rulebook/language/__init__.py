"""The type checker for expressions, statements and the names that they bind."""
