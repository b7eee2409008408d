"""The adapters for Z3 and CP-SAT, and unsatisfiable cores."""
