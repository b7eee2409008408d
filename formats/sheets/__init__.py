"""Spreadsheets and text tables, as people save them."""
