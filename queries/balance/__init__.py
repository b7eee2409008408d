"""`balance`: estimates from games in which every side plays for itself."""
