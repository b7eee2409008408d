"""What is saved from play, or typed into it: positions, records, moves and the rows of a sweep."""
