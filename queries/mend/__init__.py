"""`mend`: the least change to some tables."""
