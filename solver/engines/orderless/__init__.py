"""Play as a bag of moves in no order, for games in which tiles are laid, or routes claimed, once and for all."""
