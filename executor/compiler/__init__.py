"""A checked rulebook into Python source."""
