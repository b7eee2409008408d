"""Ways to play: what an engine hands over, and the plan that is made of it."""
