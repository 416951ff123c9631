"""Cost structures that users bring and TSPLIB lacks. Each takes a size and a generator.

Those marked DIMACS follow the descriptions of Cirasella, Johnson, McGeoch and Zhang (2001).
"""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path
from scipy.spatial import Delaunay
from scipy.spatial.distance import cdist

TUNED, HELD_OUT = {}, {}
PATHS_ONLY = {"priorities", "soft_priorities", "stages"}


def tuned(family):
    TUNED[family.__name__] = family
    return family


def held_out(family):
    """No setting of the solver was chosen on this family."""
    HELD_OUT[family.__name__] = family
    return family


def _groups(n, count, rng):
    count = max(2, count)
    return rng.permutation(np.r_[np.arange(count), rng.integers(count, size=n - count)]), count


def _among(costs, group):
    return costs[group][:, group]


def _distances(points, metric="euclidean"):
    return np.rint(cdist(points, points, metric))


def village_points(n, rng, size=16, spread=100):
    group, count = _groups(n, n // size, rng)
    return rng.random((count, 2))[group] * 1e6 + rng.normal(0, spread, (n, 2))


@tuned
def addresses(n, rng):
    """Fifteen parcels to each address."""
    return _distances(village_points(n, rng, 15, 0))


@tuned
def one_way_addresses(n, rng):
    """The same on roads whose two directions differ."""
    group, count = _groups(n, n // 15, rng)
    direct = _distances(rng.random((count, 2)) * 1e4) * rng.uniform(1, 1.5, (count, count))
    return _among(shortest_path(np.rint(direct)), group)


@tuned
def villages(n, rng):
    """Tight clusters of about sixteen."""
    return _distances(village_points(n, rng))


@tuned
def priorities(n, rng, penalty=np.inf):
    """Twenty classes that must be served in order."""
    points, rank = rng.random((n, 2)) * 1000, rng.integers(20, size=n)
    return np.where(rank[None] < rank[:, None], penalty, _distances(points))


@tuned
def soft_priorities(n, rng):
    return priorities(n, rng, penalty=1e6)


@tuned
def set_ups(n, rng):
    """Jobs in product families, with a dear change between families."""
    family, count = _groups(n, n // 12, rng)
    changes = rng.integers(100, 1000, (count, count)) * (1 - np.eye(count))
    return _among(changes, family) + rng.integers(10, size=(n, n))


@tuned
def disk(n, rng):
    """Reads on a spinning disk: a seek, then a wait for the next start to come round."""
    track, start = rng.random((2, n))
    seek = 0.02 + 0.2 * np.sqrt(np.abs(track[:, None] - track))
    turn = (start - (start + 0.1 * rng.random(n))[:, None]) % 1
    return np.rint(1e4 * (turn + np.ceil(np.maximum(seek - turn, 0))))


@tuned
def no_wait_shop(n, rng, machines=5):
    """Delays between jobs that pass through the machines without waiting."""
    times = rng.integers(1, 100, (n, machines))
    ends = times.cumsum(axis=1)
    return np.array([(row - (ends - times)).max(axis=1) for row in ends], float)


@tuned
def two_exits(n, rng):
    """A hidden ring in a directed graph with one other edge out of each node."""
    ring, costs = rng.permutation(n), np.full((n, n), np.inf)
    costs[ring, np.roll(ring, -1)] = rng.integers(1, 100, n)
    costs[np.arange(n), rng.integers(n, size=n)] = rng.integers(1, 100, n)
    return costs


@tuned
def aisles(n, rng):
    """Picks in a warehouse whose aisles are one-way, in alternate directions."""
    count = 2 * max(1, round(n**0.5 / 3))
    aisle, along = rng.integers(count, size=n), rng.integers(1, 400, n)  # from the aisle's entry
    same_way = (aisle[:, None] - aisle) % 2 == 0
    across = 20 * np.maximum(np.abs(aisle[:, None] - aisle), 2 * same_way)
    around = 400 - along[:, None] + across + 400 * same_way + along
    ahead = (aisle[:, None] == aisle) & (along >= along[:, None])
    return np.where(ahead, along - along[:, None], around).astype(float)


@tuned
def nested_set_ups(n, rng):
    """Groups within groups: a change of product, of mould or of material."""
    mould, moulds = _groups(n, n // 8, rng)
    material, materials = _groups(moulds, moulds // 6, rng)
    changes = rng.integers(2000, 9000, (materials,) * 2) * (1 - np.eye(materials))
    changes = _among(changes, material) + rng.integers(100, 500, (moulds,) * 2) * (
        1 - np.eye(moulds)
    )
    return _among(changes, mould) + rng.integers(1, 20, (n, n))


@tuned
def hubs(n, rng):
    """Travel between regions goes through their hubs."""
    region, count = _groups(n, n // 25, rng)
    offsets = rng.normal(0, 150, (n, 2))
    spoke, flights = np.hypot(*offsets.T), _distances(rng.random((count, 2)) * 1e4)
    via = np.rint(spoke[:, None] + spoke + _among(flights, region))
    return np.where(region[:, None] == region, _distances(offsets), via)


@tuned
def random_directed(n, rng):
    """DIMACS amat."""
    return rng.integers(10**6, size=(n, n)).astype(float)


@tuned
def tilted_drill(n, rng):
    """DIMACS stilt: two motors at once, and down is faster than up."""
    x, y = rng.integers(10**6, size=(2, n))
    rise = y - y[:, None]
    return np.maximum(2 * np.abs(x - x[:, None]), np.maximum(4 * rise, -rise)).astype(float)


@tuned
def crane(n, rng):
    """DIMACS crane: each job carries a load from one point to another nearby."""
    sources = rng.random((n, 2)) * 1e6
    return np.rint(cdist(sources + rng.uniform(-1e6, 1e6, (n, 2)) / n**0.5, sources))


@tuned
def service_times(n, rng):
    """Travel plus half of the time spent at either end."""
    service = rng.integers(20_000, size=n)
    return _distances(rng.random((n, 2)) * 1e4) + (service[:, None] + service)


@tuned
def superstring(n, rng):
    """DIMACS super: what each word of 20 bits adds to the one before. Most costs are ties."""
    words, costs = rng.integers(1 << 20, size=n), np.full((n, n), 20.0)
    for overlap in range(1, 20):
        costs[words[:, None] % (1 << overlap) == words >> 20 - overlap] = 20 - overlap
    return costs


@held_out
def random_closed(n, rng):
    """DIMACS tmat: shortest paths in a random directed matrix."""
    costs = random_directed(n, rng) + 1
    return shortest_path(np.where(costs < 4e7 / n, costs, 0), "D")


@held_out
def random_symmetric(n, rng):
    """DIMACS smat."""
    costs = np.triu(random_directed(n, rng), 1)
    return costs + costs.T


@held_out
def tilted_sum(n, rng):
    """DIMACS rtilt: one motor at a time, and down is free."""
    x, y = rng.integers(10**6, size=(2, n))
    return (np.abs(x - x[:, None]) + 2 * np.maximum(y - y[:, None], 0)).astype(float)


@held_out
def long_shop(n, rng):
    """DIMACS shop: fifty machines."""
    return no_wait_shop(n, rng, machines=50)


@held_out
def one_way_streets(n, rng):
    """Like DIMACS coin: stops on a grid of one-way streets, with two-way streets round it."""
    side = int(3 * n**0.5)
    grid = np.arange(side * side).reshape(side, side)
    lines = [row[:: (-1) ** k] for rows in (grid, grid.T) for k, row in enumerate(rows)]
    lines += [lines[k][::-1] for k in (0, side - 1, side, -1)]
    tails, heads = np.hstack([(line[:-1], line[1:]) for line in lines])
    streets = coo_array((rng.integers(80, 120, len(tails)), (tails, heads))).tocsr()
    stops = rng.integers(side * side, size=n)
    return shortest_path(streets, "D", indices=stops)[:, stops]


@held_out
def towns(n, rng):
    """Houses in streets in towns."""
    street, count = _groups(n, n // 10, rng)
    streets = village_points(count, rng, 3 if count < 16 else 8, 5000)
    return _distances(streets[street] + rng.normal(0, 100, (n, 2)))


@held_out
def parcels_with_handling(n, rng):
    """Uneven numbers of parcels to an address, each with its own handling time."""
    places = rng.random((max(4, n // 8), 2)) * 1e4
    where = rng.choice(len(places), n, p=rng.dirichlet(np.full(len(places), 0.7)))
    return _distances(places[where], "cityblock") + rng.integers(10, 90, n)


@held_out
def paint_shop(n, rng):
    """Going from a dark colour to a light one needs cleaning, and widths differ."""
    colour, count = _groups(n, int(n**0.5), rng)
    shade, width = rng.integers(100, size=count), rng.integers(60, size=n)
    cleaning = (200 + 8 * np.maximum(shade[:, None] - shade, 0)) * (1 - np.eye(count))
    return _among(cleaning, colour) + np.abs(width[:, None] - width)


@held_out
def floors(n, rng):
    """Rooms on the floors of a building with two lifts."""
    floor, rooms = rng.integers(max(2, n // 20), size=n), rng.random((n, 2)) * (1000, 300)
    walks = cdist(rooms, [(100, 150), (900, 150)], "cityblock")
    ride = 300 + 40 * np.abs(floor[:, None] - floor) + 15 * np.maximum(floor - floor[:, None], 0)
    by_lift = np.minimum(*(walk[:, None] + walk for walk in walks.T)) + ride
    return np.where(floor[:, None] == floor, _distances(rooms, "cityblock"), np.rint(by_lift))


@held_out
def stages(n, rng):
    """Jobs in stages, with random changes. A job may follow its own stage or the one before."""
    stage, _ = _groups(n, n // 10, rng)
    step = stage - stage[:, None]
    return np.where((step == 0) | (step == 1), rng.integers(1, 1000, (n, n)), np.inf)


@held_out
def tool_changes(n, rng):
    """The number of tools to swap between two jobs, which are variants of a few designs."""
    design, count = _groups(n, n // 20, rng)
    tools = (rng.random((count, 60)) < 0.3)[design] ^ (rng.random((n, 60)) < 0.04)
    return np.rint(60 * cdist(tools, tools, "hamming"))


@tuned
def planar_roads(n, rng):
    """Only the edges of a triangulation are roads, and those of one ring through every stop."""
    points = rng.random((n, 2)) * 1e4
    starts, heads = Delaunay(points).vertex_neighbor_vertices
    ring, road = np.arctan2(*(points - 5e3).T).argsort(), np.zeros((n, n), bool)
    road[np.repeat(np.arange(n), np.diff(starts)), heads] = road[ring, np.roll(ring, 1)] = True
    return np.where(road | road.T, _distances(points), np.inf)


FAMILIES = TUNED | HELD_OUT


def instance(name, n, seed, closed=True):
    """The options of `fastga.solve` for one instance."""
    matrix = FAMILIES[name](n, np.random.default_rng([n, seed]))
    np.fill_diagonal(matrix, 0)
    return {"matrix": matrix, "closed": closed and name not in PATHS_ONLY}
