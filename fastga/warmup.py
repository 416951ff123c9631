"""The calls that reach every kernel. A wheel's build and `fastga warmup` share them among cores.

Each job is a function with no arguments, and needs no other to have run. They start in this order:
long ones first, and last those that use the kernels of another, to find them in the cache.
"""

JOBS = {
    "TSP solver": "fastga.tsp.warm:points",
    "classic TSP algorithm": "fastga.tsp.warm:classic",
    "vehicle routing": "fastga.vrp.warm:warmup",
    "operators on tours": "fastga.ops.warm:tours",
    "tour lengths": "fastga.ops.warm:lengths",
    "operators on genes": "fastga.ops.warm:genes",
    "genetic algorithms": "fastga.ga.warm:genetic",
    "default optimisers": "fastga.ga.warm:defaults",
    "constraints and several objectives": "fastga.ga.warm:designs",
    "adapters": "fastga.compat.warm:adapters",
    "bounds and proofs": "fastga.tsp.bounds.warm:warmup",
    "file readers": "fastga.io.warm:warmup",
    "TSP solver for matrices": "fastga.tsp.warm:matrices",
    "TSP solver for graphs and functions": "fastga.tsp.lazy.warm:warmup",
}
