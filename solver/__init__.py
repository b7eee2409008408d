"""The shared solver layer: lowering, one adapter for each engine, counting and exact chance."""
