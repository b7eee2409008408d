"""What `play` and `best --follow` say."""
