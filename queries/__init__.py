"""One file for each question that a designer asks. Returns result objects and never prints."""
