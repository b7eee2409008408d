"""Terms over whole numbers, and the lowering of a rulebook into them."""
