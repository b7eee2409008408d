"""Explicit-state search on the executor: the state graph, the simulator and the shrinker."""
