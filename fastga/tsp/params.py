"""The tuned numbers of the TSP search, each with what it trades."""

import math
from typing import Final, NamedTuple


class Depth(NamedTuple):
    """How hard Lin-Kernighan looks."""

    steps: int
    """The most 3-opt steps in one chain."""
    breadth: int
    """How many candidate edges to try at a node. The first step tries them all."""


EXACT_STOPS: Final = 13
SMALL_NODES: Final = 400
GRACE_SECONDS: Final = 0.025
PENALTY_TIME_SHARE: Final = 0.25

DEFAULT_POPULATIONS: Final = {
    30: 24,
    60: 48,
    SMALL_NODES: 96,
    2000: 160,
    8000: 256,
    26_000: 320,
    50_000: 128,
    300_000: 64,
    math.inf: 32,
}
SMALL_KICKS: Final = 100
FIRST_POPULATION: Final = 32
TARGET_EFFORT: Final = 8
FEWEST_MEMBERS: Final = 5, 3
MOST_MEMBERS: Final = 1000
POPULATION_NODES: Final = 30_000_000
MEMBER_DESCENTS: Final = 1.3
FASTEST_DESCENT: Final = 1e-6

CELL_NODES: Final = 6500, 13_000
CELL_MEMBERS: Final = 75
WHOLE_CELLS: Final = 4
MARGINS: Final = {25: 2, 50: 3, 200: 4, math.inf: 6}
WAVE_REGIONS: Final = 64
FEWEST_REGION_NODES: Final = 16

LONG_EDGE_MEMBERS: Final = 12, 48
LONG_EDGE_SECONDS: Final = 2e-4
LONG_EXCESS: Final = 2.0
LONG_SHARE: Final = 0.03
MOST_LONG: Final = 3000
RESTART_EXCESS: Final = 6.0

SLIGHT_ASYMMETRY: Final = 0.1
SYMMETRISED_CITIES: Final = 50
SYMMETRISED_SECONDS: Final = 1e-7
TYPICAL_EDGE_UNITS: Final = 2.0**20

HUB_ROUNDS: Final = 4
HUB_SHARE: Final = 0.2
ASSIGNMENT_WORK: Final = 100_000_000
FEWEST_ASSIGNMENT_ROWS: Final = 8
ASCENT_DAMPING: Final = 0.5
FULL_ASCENT: Final = 200, 1.0
PART_ASCENT: Final = 6, 0.7

CANDIDATES: Final = 10
DIRECTIONAL_CANDIDATES: Final = 4
DIRECTIONS: Final = 3
OCTANT_LEAVES: Final = 24
LEAF_POINTS: Final = 12
GEOMETRIC_OVERLAP: Final = 3.0
DUMMY_SHARE: Final = 0.05

GREEDY_CANDIDATES: Final = 7
GREEDY_WINDOW: Final = 128
DESCENT_DEPTH: Final = Depth(steps=10, breadth=6)
KICK_DEPTH: Final = Depth(steps=12, breadth=5)
KICK_SEARCHES: Final = 150
KICK_WALK: Final = 10
KICK_FOCUS: Final = 6

SMALL_NOISE: Final = 0.25
NOISE: Final = 0.17
FAINT_NOISE: Final = 0.05
SEED_DEPTH: Final = Depth(steps=3, breadth=5)
DIRECTED_SEED_DEPTH: Final = Depth(steps=10, breadth=10)
SEED_SEARCHES: Final = 5
ELITE_INTERVAL: Final = 4

TEMPERATURES: Final = 0.25, 0.02
DIVERSITY_KEPT: Final = 0.5
FEEDBACK: Final = 8
COOLING_GENERATIONS: Final = 12, 40
PATIENCE: Final = 6
MEMBERS_PER_PATIENCE: Final = 12
JOIN_REACH: Final = 30, 100
LONGEST_CYCLE: Final = 100
BLOCKS: Final = 6
BLOCK_PATIENCE: Final = 20
BLOCK_TENURE: Final = 10
FREQUENCY_SLOTS: Final = 16
COOLING_SHARES: Final = {30: 0.62, 120: 0.42}
SEEDING_SHARES: Final = 0.15, 0.55
CROSSINGS_TO_CONVERGE: Final = 90

STEP_SEARCHES: Final = 2000
STEP_KICKS: Final = 50
KICK_SECONDS: Final = 100e-6
STEP_SEEDS: Final = 16
STEP_PAIRS: Final = 12
STEP_NODES: Final = 50_000
SEED_JOB: Final = 1600
CROSS_JOB: Final = 6000
SHARED_NODES: Final = 24_000
STEP_GENERATIONS: Final = 4
TREE_JOB: Final = 30_000
