"""What every reader needs: files, trees of text with their places, and gathered mistakes."""
