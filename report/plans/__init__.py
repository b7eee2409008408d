"""Plans and strategies, as text and as JSON."""
