"""The integer codes of the operators in kernels, and the random stream of each step."""

from fastga.ops.permutation_rows import CX, OX, PMX

UNCHANGED = -1  # no operator, or the user's own, which Python applies afterwards

PAIRING, ROULETTE, TOP, TOURNAMENT = range(4)
SELECTIONS = {"pairing": PAIRING, "roulette": ROULETTE, "top": TOP, "tournament": TOURNAMENT}

ONE_CUT, MULTI_CUT, UNIFORM, ARITHMETIC = range(3, 7)
CROSSOVERS = {
    "pmx": PMX,
    "ox": OX,
    "cx": CX,
    "one_cut": ONE_CUT,
    "multi_cut": MULTI_CUT,
    "uniform": UNIFORM,
    "arithmetic": ARITHMETIC,
}

SWAP, INVERSION, FLIP, STEP = range(4)
MUTATIONS = {"swap": SWAP, "inversion": INVERSION, "flip": FLIP, "step": STEP}

COMPETE = -1  # in place of a number of elite parents

# A step is given its generation's key. Row r draws from draw(draw(key, STREAM), r).
SELECTING, CROSSING, MUTATING, SAMPLING, REDRAWING, DESCENDING = range(6)
