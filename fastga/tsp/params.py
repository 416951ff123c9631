"""The tuned numbers of the TSP search, each with what it trades.

Each heading names the suite of `python -m benchmarks.tsp` on whose instances its numbers were set.
`python -m benchmarks.tsp.ablation` measures a change to one.
"""

import math
from typing import Final, NamedTuple


class Depth(NamedTuple):
    """How hard Lin-Kernighan looks."""

    steps: int
    """The most 3-opt steps in one chain."""
    breadth: int
    """How many candidate edges to try at a node. The first step tries them all."""


# With no time limit (small, defaults, eax)

EXACT_STOPS: Final = 13  # each further stop doubles the exact method's time
SMALL_NODES: Final = 400  # up to here, members gain more from variety than from a good start
DEFAULT_POPULATIONS: Final = {  # for up to so many nodes: time against excess
    30: 24,
    60: 48,
    SMALL_NODES: 96,
    2000: 160,
    8000: 256,
    26_000: 320,
    50_000: 128,
    150_000: 72,
    300_000: 64,
    math.inf: 32,
}
SMALL_KICKS: Final = 100  # after a small tour's population: a little time against a rare miss
FIRST_POPULATION: Final = 32  # on the way to a target: an early hit against wasted rounds
TARGET_EFFORT: Final = 8  # times the default population: a late hit against time to give up
POPULATION_NODES: Final = 60_000_000  # members times nodes, at 16 bytes each: excess against memory

# Under a time limit (budgets)

# Set-up and the descent may overrun to here: a usable tour against lateness.
GRACE_SECONDS: Final = 0.025
PENALTY_TIME_SHARE: Final = 0.25  # of the limit: better candidates against time to search
MEMBER_DESCENTS: Final = 1.3  # the expected cost of a member: if too low, EAX starts without time
FEWEST_MEMBERS: Final = 5, 1.8  # as a rule, and in points' first round: with fewer, kicks do better
FEW_MEMBERS: Final = 12  # up to here, the best tour is one of them: a seed's time against variety
FEW_MEMBERS_SHARE: Final = 0.7  # of the time, before kicks: far-reaching gains against local ones
COOLING_PER_PAIR: Final = 0.5  # generations for each pair of members, at most: gain against time
MOST_MEMBERS: Final = 1000  # one larger population against restarts
FASTEST_DESCENT: Final = 1e-6  # seconds a node: a warm start's descent would make members seem free
SEEDING_SHARES: Final = 0.15, 0.55  # of the time, at least and at most: members against generations
CROSSINGS_TO_CONVERGE: Final = 90  # a member's cost to evolve: members against time to converge
COOLING_SHARES: Final = {30: 0.62, 120: 0.42}  # by members: slow cooling against time to converge

# Large tours (large, million)

ROUND_GROWTH: Final = 4  # in time, from one round to the next: a good tour early against the last
# The fewest, on a small tour and a large one: an early good tour against time for the last round.
FIRST_ROUND_MEMBERS: Final = 250, 8
FIRST_ROUND_SHARE: Final = 1 / 6  # of the default population, with no limit: likewise
WHOLE_MEMBERS: Final = 24  # from here, no regions: far-reaching changes against twice the time
WHOLE_NODES: Final = 200_000  # at most, without regions: likewise, and against long steps
LARGE_CROSSING: Final = 0.055  # its least cost, in new members: members against generations
LARGE_NODES: Final = 26_000  # above which that holds
GROUPED_POINTS: Final = 8000  # from here, members get a long-edge subproblem: clusters against time
CELL_NODES: Final = 6500, 26_000  # least and most: staying in cache against fixed borders
CELL_MEMBERS: Final = 75  # with time for more members, cells grow in proportion instead
WHOLE_CELLS: Final = 4  # so few regions would all overlap, and could not run side by side
# Edges of overlap, by members: free borders against work done twice.
MARGINS: Final = {25: 2, 50: 3, 200: 4, math.inf: 6}
WAVE_REGIONS: Final = 64  # at most: workers kept busy against memory and lost work
WAVE_SHARE: Final = 1 / 6  # of all regions, if that is more: passes over the tour against the same
FEWEST_REGION_NODES: Final = 16  # a smaller region has too little to gain for a search

# Candidate edges (budgets, matrices)

CANDIDATES: Final = 10  # for each node: missing edges against set-up and every search step
DIRECTIONAL_CANDIDATES: Final = 4  # of those, at most: links between clusters against near edges
# The directions that a node of a matrix needs: links against passes over its row.
DIRECTIONS: Final = 3
OCTANT_LEAVES: Final = 24  # to read for one octant: the true nearest against time on rings
LEAF_POINTS: Final = 12  # in the k-d tree: points read against branches visited
# The share of the nodes that may end a path: finding the ends against their last candidate.
DUMMY_SHARE: Final = 0.05
GEOMETRIC_OVERLAP: Final = 3.0  # two neighbours share five candidates in a plane, and one at random
# The share of the nodes that are no one's candidate: better ranks against an assignment's time.
HUB_SHARE: Final = 0.2
ASCENT_DAMPING: Final = 0.5  # of each step in node penalties: speed against oscillation
FULL_ASCENT: Final = 200, 1.0  # passes and weight without geometry: better ranks against set-up
PART_ASCENT: Final = 6, 0.7  # in a plane, where full penalties favour small subtours
# The fewest units in a typical edge: resolution of small costs against clipping huge ones.
TYPICAL_EDGE_UNITS: Final = 2.0**20

# Local search (budgets)

GREEDY_CANDIDATES: Final = 7  # a later one is often dearer than some other fragment's end
GREEDY_WINDOW: Final = 128  # ends to try on either side: short last edges against time
DESCENT_DEPTH: Final = Depth(steps=10, breadth=6)  # gain from a search against searches a second
KICK_SEARCHES: Final = 150  # after a kick, at most: a late gain against the next kick
KICK_WALK: Final = 10  # hops between its cuts: a larger change against a longer repair
KICK_FOCUS: Final = 6  # it starts at the dearest of up to 2**5 edges: likely gains against coverage

# The long-edge subproblem (budgets, structured)

LONG_EXCESS: Final = 2.0  # of a long edge, in spreads of the candidates: groups found against size
FEWEST_LONG: Final = 12  # edges to free: room to split a group against time on tiny tours
MOST_LONG: Final = 3000  # edges to free: gain against a step that grows with the tour
LONG_EDGE_MEMBERS: Final = 12, 48  # with little time and with more: its excess against its time
LONG_EDGE_SECONDS: Final = 2e-4  # for each node, from which it takes the larger population

# Edge assembly crossover (eax, defaults, budgets)

SMALL_NOISE: Final = 0.25  # edges that a small greedy seed skips: variety against its length
NOISE: Final = 0.17  # likewise on a larger tour
FAINT_NOISE: Final = 0.05  # likewise without geometry, where a skipped edge is seldom regained
SEED_DEPTH: Final = Depth(steps=3, breadth=5)  # a seed's length against the number of seeds
SEED_SEARCHES: Final = 5  # for each node, at most: points near a line would take very many
# New members for each one crossed with the elite: an early tour against time.
ELITE_INTERVAL: Final = 4
TEMPERATURES: Final = 0.25, 0.02  # at the start and the end of cooling: diversity against gain
DIVERSITY_KEPT: Final = 0.5  # when cooling ends: material for blocks against time to converge
FEEDBACK: Final = 8  # from diversity to temperature: keeping to the plan against oscillation
COOLING_GENERATIONS: Final = 12, 40  # a tenth of the nodes, within these: excess against time
PATIENCE: Final = 6  # generations with no better tour end a run: a late gain against time
MEMBERS_PER_PATIENCE: Final = 12  # or one for every so many members, if that is more
JOIN_REACH: Final = 30, 100  # nodes tried beside a cut, in each stage: a cheap join against time
RESERVE: Final = 32  # members kept from before the second stage: lost edges against memory
RESERVE_MATES: Final = 3  # of those, for the elite in each step: lost edges against time
BLOCKS: Final = 6  # children from blocks, for each parent: gain against time
# Tabu moves with no better block, at random and for a split child: fewer subtours against time.
BLOCK_PATIENCE: Final = 20, 8
BLOCK_TENURE: Final = 10  # moves for which a cycle stays tabu: escaping against free choice
FREQUENCY_SLOTS: Final = 16  # edges counted at a node: exact entropy against memory

# Matrices with directions or groups (structured, road, atsp)

SLIGHT_ASYMMETRY: Final = 0.1  # of a short edge: a quick symmetric start against a misleading one
SYMMETRISED_CITIES: Final = 50  # with fewer, the directed search alone is as fast
# Of a limit, for each entry: with less, making the second matrix takes too much of it.
SYMMETRISED_SECONDS: Final = 1e-7
AUCTION_PRECISION: Final = 0.05  # of a small step in cost, over all rows: optimality against rounds
AUCTION_STEP: Final = 8  # between two epsilons: fewer rounds against longer ones
AUCTION_BIDS: Final = 8  # for each row, before epsilon grows: fine prices against long bidding
AUCTION_READS: Final = 150  # of the matrix, at most: an optimal assignment against set-up
MOST_COMPONENTS: Final = 1500  # for potentials: many one-way classes against cubic time
POTENTIAL_CHANGE: Final = 0.3  # in spreads, to a mean candidate: better ranks against another pass
# Steps a node, up to 16 times that: a seed's variety against its length.
ASSIGNMENT_WALK: Final = 0.15
NODES_PER_SUBTOUR: Final = 30  # at least, to patch a seed: with more subtours, greedy does better
DIRECTED_SEED_DEPTH: Final = Depth(steps=10, breadth=10)  # a directed tour allows few moves
GROUPED_SHARE: Final = 0.5  # of the excess is in long edges: their order against dearer members
FEW_GROUPS: Final = 8  # so few are put in order by the candidates between them, at less cost
MEMBER_SUBPOPULATION: Final = 8  # for a member's long edges: its order of groups against its time
ARCS: Final = 0.5  # children from arcs, for each member of the population: excess against time
LONGEST_ARC: Final = 60  # edges: the reach of one child against its time
SLOW_POPULATION: Final = 64  # from here, cooling takes twice the generations: excess against time
SLOW_COOLING_SHARE: Final = 0.8  # of a timed run: giant cycles make the second stage short
# The sizes of successive populations on hard costs: misses against time.
CONFIRMING_POPULATIONS: Final = (32, 64, 128, 256), (32, 64, 192)
CONFIRMING_NODES: Final = 2500  # above this, the second of those lists

# Steps and jobs (budgets, on two threads): overhead against answering a limit and sharing the work

STEP_SEARCHES: Final = 2000  # chain searches in a step of a descent
STEP_KICKS: Final = 50  # kicks in a step
KICK_SECONDS: Final = 100e-6  # a generous guess, by which the last steps are cut short
STEP_SEEDS: Final = 16  # new members in a step
STEP_PAIRS: Final = 12  # pairs in a step, at least
STEP_NODES: Final = 50_000  # pairs times nodes in a step, at least
STEP_GENERATIONS: Final = 4  # in a step on one thread
SHARED_NODES: Final = 24_000  # in a population, from which threads save more than they cost
SEED_JOB: Final = 1600  # members times nodes in a job
CROSS_JOB: Final = 6000  # pairs times nodes in a job
TREE_JOB: Final = 30_000  # points in a job
