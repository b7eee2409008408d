"""Maximum-weight connected subgraph within a budget, solved exactly by relaxed dynamic programming."""
