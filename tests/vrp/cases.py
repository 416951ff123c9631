"""Random problems with random combinations of the rules."""

import numpy as np

from fastga.vrp import Vehicle


def random_case(seed, n):
    """The arguments of `solve_vrp` for n places. Some have no feasible plan."""
    rng = np.random.default_rng(seed)

    def maybe(chance=0.5):
        return rng.random() < chance

    def numbers(low, high, *shape):
        return rng.uniform(low, high, shape).round(digits)

    digits, case = rng.choice([0, 1, 12]), {}
    if maybe():
        case["source"] = numbers(0, 20, n, 2).tolist()
    else:  # far from the triangle inequality
        matrix = numbers(1, 6, n, n) ** 2
        matrix[rng.random((n, n)) < rng.choice([0, 0.3])] = np.inf
        case["matrix"] = (np.minimum(matrix, matrix.T) if maybe() else matrix).tolist()
    depots, horizon = 1 + maybe(0.3), 60 + 4 * n
    dimensions = rng.choice([0, 1, 1, 2])
    if timed := maybe():
        opens = numbers(0, horizon / 2, n) * (np.arange(n) >= depots)
        windows = np.column_stack((opens, opens + numbers(25, horizon / 2, n)))
        windows[:depots, 1] = 2 * horizon
        case |= {"windows": windows.tolist(), "service": numbers(0, 4, n).tolist()}
        if maybe(0.3):
            case["durations"] = numbers(1, 20, n, n).tolist()
    order = rng.permutation(np.arange(depots, n)).tolist()
    pairs = [order[2 * i : 2 * i + 2] for i in range(rng.integers(len(order) // 2) + 1)]
    if maybe(0.4):
        case["pairs"] = pairs
    if dimensions:
        demand = numbers(0, 5, n, dimensions)
        demand[:depots] = 0
        for pickup, delivery in case.get("pairs", []):
            demand[delivery] = demand[pickup] * rng.choice([-1, 0, 1])
        case["demand"] = demand.tolist()
    if maybe(0.4):
        case["prize"] = (numbers(1, 30, n) * (rng.random(n) < 0.6)).tolist()
    longest = maybe(0.25)
    case["objective"] = "longest" if longest else "total"
    case["vehicles"] = [
        Vehicle(
            count=None if not longest and maybe(0.2) else int(rng.integers(1, 3 + n // 8)),
            capacity=numbers(5, 12 + n / 5, dimensions).tolist() if dimensions else None,
            start=k if k < depots else [0, None][maybe(0.2)],
            end=[..., ..., None, 0][rng.integers(4)],
            shift=(numbers(0, 9).item(), horizon) if maybe(0.5 if timed else 0.2) else None,
            fixed_cost=numbers(0, 20).item() * maybe(),
        )
        for k in range(depots + maybe(0.3))
    ]
    return case
