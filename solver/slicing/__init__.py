"""Cutting a rulebook down to what a question depends on, and the static analysis that shows what is safe to cut."""

from .cut import named_slice, sliced
from .estimate import can_be_undefined, limits_of
from .restore import restored
from .risks import may_fault

__all__ = ["can_be_undefined", "limits_of", "may_fault", "named_slice", "restored", "sliced"]
