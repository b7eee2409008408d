"""Exact model counting: by components with caching, and by dynamic programming over a frontier."""
