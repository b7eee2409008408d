"""What a rulebook is and means. No solver and no files."""
