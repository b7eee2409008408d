"""The value of a game with secrets, for one side against another."""
