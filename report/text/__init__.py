"""What every report is made of: lines for a terminal, and numbers, cells, moves and examples in words."""
