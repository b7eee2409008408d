"""Static analysis: intervals, what may fault, and slicing to the cone of influence."""
