"""The tuned numbers of the lazy search, with what each trades.

They were set on the instances of `python -m benchmarks.costs`.
"""

import math
from typing import Final

# When to price every pair

FEWEST_LEARNT: Final = 20  # cities: fewer have no pairs but their neighbours
FEW_CITIES: Final = 64  # if time allows: learning would price most pairs anyway
TABULATED_CITIES: Final = 2000  # if that is cheap: 32 MB against the chance of a missed edge
TABULATED_CALLS: Final = 500  # cities, for a plain Python function
TABULATED_JUNCTIONS: Final = 30_000_000  # cities times junctions
TABULATING_SHARE: Final = 0.4  # of a time limit, at most
SCANNED_CITIES: Final = 5000  # at most, for a function whose neighbours cannot be found otherwise
LEAST_RECALL: Final = 0.5  # of the true nearest, below which all pairs are scanned

# Finding neighbours

NEIGHBOURS: Final = 16  # priced for each city: missed edges against set-up and memory
DESCENT_NEIGHBOURS: Final = 10  # whose own neighbours are tried: recall against calls
DESCENT_PAIRS: Final = 75  # for each city, after which no round of that starts
END_NEIGHBOURS: Final = 8  # among the ends of long edges: the order of groups against time
LINK_SEARCHES: Final = 30  # of a whole road network, for links between groups: gain against time
LINKED_GROUPS: Final = 4  # for each city, in which its nearest is sought: choice against time
GROUP_LINKS: Final = 8  # priced from one group to another: choice against candidates displaced
BLOCK_ROWS: Final = 1600  # at most, in a matrix product: its speed against memory and latency
BLOCK_PRODUCTS: Final = 1e9  # multiplications in one, at most
ROW_PRODUCTS: Final = 4e7  # for each row, over all blocks: recall against time
LINK_PRODUCTS: Final = 1e7  # likewise for links between groups, of which a tour uses few
QUIET_SHARE: Final = 0.001  # of the neighbours change in a pass that was not worth its time
UNCHOSEN_SHARE: Final = 0.02  # of the rows are nobody's neighbour if there are hubs

# Shares of the time left that each step may take: knowledge against time to search

ROUGH_SHARE: Final = 0.03
LANDMARK_SHARE: Final = 0.15
NEIGHBOUR_SHARE: Final = 0.45
EXPLORING_SHARE: Final = 0.3
LEARNING_SHARE: Final = 0.25  # after a round

# Rounds

EXPLORING_ROUNDS: Final = 4  # at most, before the main one: long edges known against time
MENDING_ROUNDS: Final = 4  # at most, after it
LEAST_CHANGE: Final = 1e-4  # of the length, for a quick round to be followed by another
STRETCH: Final = 1.25  # of guesses in the main round: unpriced edges tried against mending
OFFSET_QUANTILE: Final = 0.75  # of the amounts by which guesses fell short is added to all guesses
FORBIDDEN_FACTOR: Final = 100  # times the dearest cost: a legal tour against resolution
MARKER_FACTOR: Final = 1e6  # times a short edge: such a cost marks a ban, and must guide no guess
ABSENT_STRETCH: Final = 4.0  # draws the ends of absent pairs together, at the price of real costs
LOCAL_SHARE: Final = 0.6  # of the neighbours lie in one sixteenth of the points, to use regions
# With no limit, for up to so many cities: time against excess. None is the default; 0, no EAX.
POPULATIONS: Final = {8000: None, 26_000: 96, 50_000: 48, math.inf: 22}
SLOW_POPULATIONS: Final = {4000: None, 12_000: 48, 40_000: 16, math.inf: 0}  # without geometry
DIRECTED_POPULATIONS: Final = {4000: None, 12_000: 64, 40_000: 32, math.inf: 16}
