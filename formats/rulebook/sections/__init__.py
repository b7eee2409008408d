"""The sections that hold expressions: declarations, rules, moves, secrets and claims."""
