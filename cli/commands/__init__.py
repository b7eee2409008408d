"""A file for each command: its flags, and the steps from reading to the exit status."""
