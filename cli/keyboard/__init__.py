"""Games at the keyboard: one move or command on each line."""
