"""Write names beside cities, keeping them off each other where there is room."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from fastga.plot.axes import PLAIN, shorten

SIZE, GAP = 8, 6  # of the letters, and between a city and its name, in points
MOST_COMPARED = 200  # a name avoids this many that come before it in the tour
_SIDES = np.exp(0.25j * np.pi * np.arange(8))
_SHIFTS = np.round(_SIDES.real) + 1j * np.round(_SIDES.imag)


def write_names(ax: Axes, stops: np.ndarray, names: Sequence[Any]) -> None:
    """Put each name in the least crowded of eight directions, away from its city's legs."""
    ax.apply_aspect()
    places = ax.transData.transform(stops) @ [1, 1j] * 72 / ax.figure.dpi
    legs = np.exp(1j * np.angle([np.roll(places, step) - places for step in (1, -1)]))
    texts = [shorten(name, 24) for name in names]
    halves = np.array([0.3 * SIZE * len(text) + 0.55j * SIZE for text in texts])
    centres = np.empty_like(places)
    for i, half in enumerate(halves):
        options = (
            places[i] + GAP * _SIDES + _SHIFTS.real * half.real + 1j * _SHIFTS.imag * half.imag
        )
        before = slice(max(0, i - MOST_COMPARED), i)
        crowding = _overlap(options, centres[before], half + halves[before])
        crowding += _overlap(options, places[before.start : i + MOST_COMPARED], half + 2 + 2j)
        alignment = (_SIDES[:, None] * legs[:, i].conj()).real.max(axis=1)
        side = np.argmin(crowding + 20 * alignment)
        centres[i], shift = options[side], _SHIFTS[side]
        ax.annotate(
            texts[i],
            stops[i],
            (GAP * _SIDES[side].real, GAP * _SIDES[side].imag),
            textcoords="offset points",
            ha=("right", "center", "left")[1 + int(shift.real)],
            va=("top", "center", "bottom")[1 + int(shift.imag)],
            fontsize=SIZE,
            **PLAIN,
        )


def _overlap(options: np.ndarray, others: np.ndarray, reach: Any) -> np.ndarray:
    """The area that a box at each option shares with the others. `reach` sums their half sizes."""
    gaps = options[:, None] - others
    across = (np.real(reach) - abs(gaps.real)).clip(0)
    return (across * (np.imag(reach) - abs(gaps.imag)).clip(0)).sum(axis=1)
