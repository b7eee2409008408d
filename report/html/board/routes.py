"""Lines between round spaces that keep clear of every other space, so that none seems to join what it passes."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

RADII = {False: (0.19, 20), True: (0.27, 32)}  # of a space, without and with counters: its share of the room, and most
CLEAR = 1.9, 1.4  # radii from a line to the middle of a space that it passes: where there is room, and at least
SWERVE = 3.5  # radii that a line may stray for the sake of more room
STEEPEST = 1.6
FAR = 6  # times the usual length of a border
Spots = NDArray[np.complex128]
_WAVES = np.pi * np.arange(1, 5)


@cache
def _bends() -> NDArray[np.float64]:
    """Heights of the first few sine waves, in radii, from the straightest line to the most winding."""
    steps = np.arange(-9, 9.1, 0.75), np.arange(-3, 3.1, 0.75), np.arange(-2, 2.1), np.arange(-1.0, 2)
    every = np.stack(np.meshgrid(*steps), axis=-1).reshape(-1, len(steps))
    return every[np.argsort(((every * _WAVES**1.5) ** 2).sum(axis=1), kind="stable")]


class Router:
    def __init__(self, points: Sequence[tuple[float, float]], borders: Sequence[tuple[int, int]], roomy: bool) -> None:
        self.spots = np.array([complex(*point) for point in points])
        sample = self.spots[:: 1 + len(points) // 200]
        room = np.sort(np.abs(sample[:, None] - self.spots), axis=1)[:, 1] if len(points) > 1 else [np.inf]
        share, most = RADII[roomy]
        self.radius = round(float(min(most, max(0.1, share * np.sort(room)[len(room) // 10]))), 1)
        self.usual = float(np.median([abs(self.spots[a] - self.spots[b]) for a, b in borders] or [1]))

    def route(self, a: int, b: int) -> list[tuple[float, float]] | None:
        """The points on the way, none if it is straight. None if it is too long, or there is no clear way."""
        start, span = self.spots[a], self.spots[b] - self.spots[a]
        length = abs(span) / self.radius
        if not 0 < abs(span) <= FAR * self.usual:
            return None
        others = (np.delete(self.spots, (a, b)) - start) / span * length  # in radii along the line and off it
        others = others[(others.real > -2) & (others.real < length + 2) & (np.abs(others.imag) < 17)]
        curve = _curve(length, others, CLEAR[0])
        if curve is None or np.abs(curve.imag).max(initial=0) > SWERVE:
            curve = tight if (tight := _curve(length, others, CLEAR[1])) is not None else curve
        return (
            None
            if curve is None
            else [(round(p.real, 1), round(p.imag, 1)) for p in (start + curve * span / length).tolist()]
        )


def _curve(length: float, others: Spots, clear: float) -> Spots | None:
    """The least bent way from 0 to `length` that keeps clear of the others, without its ends."""
    passed = others[(others.real > 0) & (others.real < length)]
    if (np.abs(passed.imag) > clear).all():
        return passed[:0]
    bends = _bends()[np.abs(_bends()) @ _WAVES < STEEPEST * length]
    for other in sorted(passed, key=lambda each: abs(each.imag)):
        phases = _WAVES * other.real / length
        slopes = bends @ (np.cos(phases) * _WAVES / length)
        bends = bends[np.abs(bends @ np.sin(phases) - other.imag) > 1.05 * clear * np.hypot(1, slopes)]
    along = np.linspace(0, 1, max(16, int(1.5 * length)))
    curves = (along * length + 1j * (np.sin(along[:, None] * _WAVES) @ bend) for bend in bends[:20])
    return next((curve[1:-1] for curve in curves if np.abs(curve[:, None] - others).min() > clear), None)
