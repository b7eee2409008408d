"""The rulebook format: its sections, expressions and statements, checked and typed."""
