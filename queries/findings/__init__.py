"""What `check` looks for without being asked."""
