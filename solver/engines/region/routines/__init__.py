"""The inner loops of `pareto_dp.py`, in the small language of `executor/compiler/language.py`: never imported."""
