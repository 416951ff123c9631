"""Every rule, recomputed from the arguments of `solve_vrp` in plain Python, and brute force."""

import itertools
import math

import pytest

ROUNDING = 1e-9


class Broken(AssertionError):
    pass


def require(holds, rule):
    if not holds:
        raise Broken(rule)


class Case:
    """Takes points or a matrix, a list of Vehicles, and lists with an entry for each place."""

    def __init__(self, source=None, *, matrix=None, durations=None, vehicles, depot=0, **rules):
        self.n = n = len(source if matrix is None else matrix)
        self.points, self.matrix, self.durations = source, matrix, durations
        self.vehicles, self.longest = vehicles, rules.get("objective") == "longest"
        self.demand = [
            list(q) if hasattr(q, "__len__") else [q] for q in rules.get("demand", [0] * n)
        ]
        self.windows = rules.get("windows", [(0, math.inf)] * n)
        self.service = rules.get("service", [0] * n)
        self.prize = rules.get("prize", [0] * n)
        self.delivery = {int(a): int(b) for a, b in rules.get("pairs", [])}
        self.pickup = {b: a for a, b in self.delivery.items()}
        starts = [depot if v.start is ... else v.start for v in vehicles]
        self.ends = [
            (s, s if v.end is ... else v.end) for s, v in zip(starts, vehicles, strict=True)
        ]
        self.stops = [i for i in range(n) if all(i not in both for both in self.ends)]

    def leg(self, a, b):
        """Its cost and its time."""
        if a is None or b is None:
            return 0, 0
        cost = (
            math.dist(*(self.points[i] for i in (a, b)))
            if self.matrix is None
            else self.matrix[a][b]
        )
        time = cost if self.durations is None else self.durations[a][b]
        require(cost < math.inf and time < math.inf, "gap")
        return cost, time

    def drive(self, k, route):
        """A route's cost, and the arrival, wait and load at each stop."""
        vehicle, (here, end) = self.vehicles[k], self.ends[k]
        now, latest = vehicle.shift or (0, math.inf)
        if here is not None:
            now = max(now, self.windows[here][0]) + self.service[here]
        if end is not None:
            latest = min(latest, self.windows[end][1])
        paired = self.delivery.keys() | self.pickup.keys()
        aboard = {stop for stop in route if stop not in paired}
        total, visits = vehicle.fixed_cost, []
        self.weigh(vehicle, aboard)
        for stop in route:
            cost, time = self.leg(here, stop)
            (opens, closes), arrival = self.windows[stop], now + time
            require(arrival <= closes + ROUNDING, "window")
            if stop in self.delivery:
                aboard.add(stop)
            else:
                require(self.pickup.get(stop, stop) in aboard, "pair")
                aboard.remove(self.pickup.get(stop, stop))
            visits.append((arrival, max(opens - arrival, 0), *self.weigh(vehicle, aboard)))
            here, now, total = stop, max(arrival, opens) + self.service[stop], total + cost
        cost, time = self.leg(here, end)
        require(not aboard, "pair")
        require(now + time <= latest + ROUNDING, "shift")
        return total + cost, visits

    def weigh(self, vehicle, aboard):
        load = [math.fsum(self.demand[s][d] for s in aboard) for d in range(len(self.demand[0]))]
        if (capacity := vehicle.capacity) is not None:
            limits = capacity if hasattr(capacity, "__len__") else [capacity]
            require(all(q <= c + ROUNDING for q, c in zip(load, limits, strict=True)), "capacity")
        return load

    def is_required(self, stop):
        mate = self.delivery.get(stop, self.pickup.get(stop, stop))
        return not self.prize[stop] and not self.prize[mate]

    def cost(self, routes, kinds):
        """The objective of a plan, whether or not it serves all that it must."""
        served = [stop for route in routes for stop in route]
        require(len(set(served)) == len(served) and set(served) <= set(self.stops), "visits")
        for k, vehicle in enumerate(self.vehicles):
            require(vehicle.count is None or list(kinds).count(k) <= vehicle.count, "fleet")
        costs = [self.drive(k, route)[0] for k, route in zip(kinds, routes, strict=True)]
        forgone = sum(self.prize[stop] for stop in set(self.stops) - set(served))
        return (max(costs, default=0) if self.longest else sum(costs)) + forgone

    def check(self, result, missing=()):
        """Hold all that a result says to the rules."""
        assert result.cost == pytest.approx(self.cost(result.routes, result.vehicles))
        assert all(result.routes)
        assert result.unserved == sorted(set(self.stops).difference(*result.routes))
        assert [stop for stop in result.unserved if self.is_required(stop)] == list(missing)
        for k, route, trip in zip(result.vehicles, result.routes, result.trips, strict=True):
            first = int(self.ends[k][0] is not None)
            for i, visit in enumerate(self.drive(k, route)[1], first):
                told = trip.arrival[i], trip.wait[i], *trip.load[i]
                assert told == pytest.approx(visit, abs=ROUNDING)

    def optimum(self):
        """The least cost of a plan that serves every required stop; None if there is none."""
        plans = {frozenset(): -math.inf if self.longest else 0}
        for k, vehicle in enumerate(self.vehicles):
            routes = {}
            for size in range(1, len(self.stops) + 1):
                for route in itertools.permutations(self.stops, size):
                    try:
                        cost, stops = self.drive(k, route)[0], frozenset(route)
                    except Broken:
                        continue
                    routes[stops] = min(cost, routes.get(stops, math.inf))
            for _ in range(len(self.stops) if vehicle.count is None else vehicle.count):
                for (served, before), (stops, cost) in itertools.product(
                    list(plans.items()), routes.items()
                ):
                    if not served & stops:
                        after = max(before, cost) if self.longest else before + cost
                        plans[served | stops] = min(after, plans.get(served | stops, math.inf))
        costs = [
            (cost if served else 0) + sum(self.prize[s] for s in self.stops if s not in served)
            for served, cost in plans.items()
            if all(s in served for s in self.stops if self.is_required(s))
        ]
        return min(costs, default=None)
