"""The tuned numbers of bounds and proofs, each with what it trades.

They were tried on TSPLIB and uniform instances of `python -m benchmarks.bounds`. Most are first
choices: only those on rounds of cutting and on regions were compared with other values.
"""

from typing import Final, NamedTuple


class Pass(NamedTuple):
    """One LP on each region of a partition."""

    nodes: int
    """In a region, at most."""
    rounds: int
    combs: bool


# Sharing the time

SEARCH_SHARE: Final = 0.5  # of a limit, at most: a short tour against time for the proof
TOUR_SHARE: Final = 0.2  # the same for `lower_bound`, whose tour only prunes branches
SEARCH_SECONDS: Final = 1e-3  # for each city: a generous guess at what the default search takes
GRACE_SECONDS: Final = 0.1, 4e-5  # in all and for each node: a first bound against lateness
REPORT_SECONDS: Final = 0.05  # between calls of a callback: answering it against its cost
PRICING_STEP: Final = 2_000_000  # edges in one call of a kernel: overhead against answering a limit
COMB_STEP: Final = 300_000  # handles times nodes in one call: likewise
MAX_TABULATED: Final = 10_000  # stops with lazy costs: their matrix takes 0.8 GB
FINER: Final = 256  # a model with a scale so many times finer is worth a new start

# Edges

FIRST_EDGES: Final = 5  # at each node, for the ascent: better values against the first bound's time
ASCENT_PASSES: Final = 10  # likewise
CORE_EDGES: Final = 3  # at each node, after it: rounds of pricing against the size of the LP
RESERVE_EDGES: Final = 5  # more for regions: a gain that pricing leaves against their time
STARTING_EDGES: Final = 2.5  # for each node, in a new LP: rounds of pricing against its size
PRICED: Final = 3  # new edges at a node in one round: likewise
COMPLETE_EDGES: Final = 4  # for each node: an LP that needs no more pricing against its size
MOST_SURVIVORS: Final = 24  # at one node: eliminating all others early against the time to try
RETRY_GAP: Final = 0.7  # of the gap at the last try: likewise

# Cuts

LEAST_VIOLATION: Final = 1e-3  # the last of the bound against rounds that gain nothing
NESTED_SUBTOURS: Final = 4  # around a node, from one pass: fewer rounds against a dense LP
NESTED_NODES: Final = 16_000  # that times the nodes, at least: a small LP can afford more
ROUND_COMBS: Final = 30, 0.06  # in all and for each node: likewise
SIZE_POWER: Final = 0.25  # of a comb's size, which divides its violation: strong against sparse
IDLE_SOLVES: Final = 5, 2  # before a cut leaves, without combs and with: its return against size
PLATEAU_ROUNDS: Final = 10  # with no gain add one to that, so that cuts cannot come and go for ever
POOL_NODES: Final = 600  # in all the sets of a pool, for each node: cuts reused against its scan
POOL_STARTS: Final = 0.1  # pooled combs to tighten, for each node: cuts found against time
SHRINKINGS: Final = 2  # to look for handles in: likewise
MERGED_SHARES: Final = 0.1, 0.6  # of the nodes in a random one: large teeth against lost small ones
LIGHTEST_MERGED: Final = 0.6  # likewise
HANDLE_BORDER: Final = 1.2  # a blossom's is below 1: handles for large teeth against time
TOOTH_NODES: Final = 12  # in the shrunk graph: large teeth against time
TIGHTENED_SLACK: Final = 1.01  # of a comb that is worth a local search: cuts found against time
TIGHTENING_PATIENCE: Final = 15  # moves with no gain: likewise

# Branching

# So many rounds must close this share of the gap: a smaller tree against time for each subproblem.
ROOT_STALL: Final = 8, 0.05
NODE_STALL: Final = 2, 0.3
WIDEST_GAP: Final = 0.003  # of the length counts as the gap: more may be a poor tour's fault
TRIAL_EDGES: Final = 5  # in strong branching: likewise
TRIAL_SETS: Final = 5
TRIAL_ITERATIONS: Final = 40
WAVE: Final = 8  # subproblems side by side: busy threads against cuts that they cannot share yet
OPEN_NODES: Final = 1_000_000  # open subproblems times their nodes: a rising bound against memory

# Regions

REGIONS_FROM: Final = 2000  # nodes: quick LPs and several threads against gains lost at borders
SUBTOUR_PASSES: Final = (Pass(1000, 10, combs=False),) * 2  # an early bound against the whole LP
WHOLE_NODES: Final = 300_000  # at most, for the subtour LP: the last of that bound against time
COMB_REGION: Final = 500  # nodes at first: an early gain against large combs
REGION_GROWTH: Final = 1.15  # from pass to pass: likewise
COMB_ROUNDS: Final = 8  # in a pass: a region's gain against moving its borders
