"""The sections that hold plain data: sets, tables, lists and the board."""
