"""The tuned numbers of the memetic search.

Those for permutations were measured on tho40, sko49, tai50b, tai60a and a 50 × 20 flow shop, and
those for bits on knapsacks of 250 and 500 items, at one to two million evaluations.
"""

from typing import NamedTuple

ELITES = 10  # more keep the search diverse, and improve more slowly
RANDOM_STARTS = 6  # runs before the first crossover
MAX_STALE = 40  # descents without a new best elite, after which all are drawn afresh
RIVALRY = 0.7  # a point this near an elite, for the median distance, can replace only that elite
LONG_RUN = 0.4  # the length of an annealing run, for each generation before it
DESCENTS = 1.2  # the generations of descents that follow it, for each of its own
MAX_CARRIED = 8  # improving moves that the next generation tries together
MAX_PROMISES = 2**18  # entries; longer permutations share them
PENALTY_STEP = 1.1  # a larger one crosses the border of the feasible region more often


class Tuning(NamedTuple):
    entrants: float
    """The most that compete for a place in a move. More trust the promises more."""
    descent_entrants: float
    """The same in a descent, which has less time to learn them."""
    learning: float
    """The weight of the last try in a promise."""
    strictest: float
    mildest: float
    """Each run draws between these the rise, in temperatures, that halves the merit of a try."""
    neutral: float
    """The merit of a try that changes nothing."""
    least_share: float
    """Of the children, for each kind of move."""
    cooling: float
    """The temperature is in proportion to this power of the share of a run that is left."""
    coolest: float
    hottest: float
    """The first temperature lies between these quantiles of the rises around a local optimum."""


ORDERS = Tuning(24.0, 7.0, 0.7, 0.7, 0.7, 1.0, 0.01, 0.5, 0.1, 0.25)
BITS = Tuning(20.0, 20.0, 0.008, 0.03, 1.0, 0.3, 0.14, 1.0, 0.01, 0.06)
