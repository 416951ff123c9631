"""The peers that are Python packages, on integer costs. Each returns its solution and its seconds.

`apart` runs one in a process of its own, with this file as its script. There Ctrl-C can end it, a
crash costs one run, and OR-Tools' copy of HiGHS cannot clash with highspy's. So that the process
starts quickly, this file imports nothing of fastga's. A peer imports its package before
it is timed.
"""

import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

type Fleet = dict[str, Any]
"""A routing problem in integers, as `peers.vehicles.in_integers` makes it."""
type Routes = list[tuple[int, list[int]]]
"""For each route, its kind of vehicle and its stops."""

PYVRP_PATIENCE = 2_000  # iterations without a better plan, if there is no time limit


def apart(function: Callable[..., Any], *arguments: Any) -> Any:
    with TemporaryDirectory(prefix="fastga") as folder:
        file = Path(folder, "call")
        file.write_bytes(pickle.dumps((function.__name__, arguments)))
        command = [sys.executable, "-P", __file__, str(file)]
        done = subprocess.run(command, capture_output=True, errors="replace", check=False)
        if done.returncode:
            last = done.stderr.strip().rpartition("\n")[2]
            raise RuntimeError(f"{function.__name__} ended with status {done.returncode}: {last}")
        return pickle.loads(file.read_bytes())


def _timed(search: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    began = time.perf_counter()
    return search(*arguments), time.perf_counter() - began


def fast_tsp(costs: np.ndarray, time_limit: float | None, threads: int) -> tuple[Any, float]:
    """It takes no seed."""
    from fast_tsp import find_tour

    rows = costs.tolist()
    if time_limit is None:
        return _timed(lambda: find_tour(rows, max_threads=threads, stop_when_converged=True))
    return _timed(find_tour, rows, time_limit, threads)


def elkai(costs: np.ndarray) -> tuple[Any, float]:
    """One run of its LKH. It takes no seed and no time limit."""
    from elkai import DistanceMatrix

    tour, seconds = _timed(DistanceMatrix(costs.tolist()).solve_tsp, 1)
    return tour[:-1], seconds


def pyvrp(fleet: Fleet, seed: int, time_limit: float | None) -> tuple[Routes | None, float]:
    pyvrp: Any = import_module("pyvrp")  # its type stubs do not follow unpacked arguments
    stops = import_module("pyvrp.stop")
    windows, service, demand, prize = (
        fleet[name].tolist() for name in ("windows", "service", "demand", "prize")
    )
    singles, pairs, depots = fleet["singles"], fleet["pairs"], fleet["depots"]
    empty = [0] * len(demand[0])
    visits = [(*window, stay) for window, stay in zip(windows, service, strict=True)]

    def worth(total: int) -> dict[str, Any]:
        return {"prize": max(total, 0), "required": total < 0}

    clients = [
        pyvrp.Client(i, demand[i], empty, service[i], *windows[i], **worth(prize[i]))
        for i in singles
    ]
    shipments = [
        pyvrp.Shipment(a, b, *visits[a], *visits[b], demand[a], **worth(prize[a] + prize[b]))
        for a, b in pairs
    ]
    kinds = [
        pyvrp.VehicleType(count, capacity, depots.index(start), depots.index(end), fixed, *shift)
        for count, capacity, start, end, fixed, shift in fleet["kinds"]
    ]
    data = pyvrp.ProblemData(
        *([pyvrp.Location(0, 0) for _ in prize], clients, [pyvrp.Depot(i) for i in depots]),
        *(kinds, [fleet["costs"]], [fleet["times"]], [], shipments),
    )
    stop = stops.NoImprovement(PYVRP_PATIENCE)
    stop = stop if time_limit is None else stops.MaxRuntime(time_limit)
    result, seconds = _timed(lambda: pyvrp.solve(data, stop, seed, collect_stats=False))

    def place(visit: Any) -> int:
        return singles[visit.idx] if visit.is_client() else pairs[visit.idx][visit.is_delivery()]

    routes = [
        (route.vehicle_type(), [place(visit) for visit in route if not visit.is_depot()])
        for route in result.best.routes()
    ]
    return routes if result.is_feasible() else None, seconds


def ortools(fleet: Fleet, seed: int, time_limit: float | None) -> tuple[Routes | None, float]:
    """Guided local search, which has no end of its own; without a limit, one descent. No seed."""
    from ortools.constraint_solver import pywrapcp, routing_enums_pb2

    vehicles = [(k, *kind[1:]) for k, kind in enumerate(fleet["kinds"]) for _ in range(kind[0])]
    kinds, capacities, starts, ends, fixed, shifts = map(list, zip(*vehicles, strict=True))
    manager = pywrapcp.RoutingIndexManager(len(fleet["costs"]), len(kinds), starts, ends)
    model, index = pywrapcp.RoutingModel(manager), manager.NodeToIndex
    model.SetArcCostEvaluatorOfAllVehicles(model.RegisterTransitMatrix(fleet["costs"].tolist()))
    for vehicle, cost in enumerate(fixed):
        model.SetFixedCostOfVehicle(cost, vehicle)
    _constrain(model, index, fleet, capacities, shifts)
    options = pywrapcp.DefaultRoutingSearchParameters()
    if time_limit is not None:
        guided = routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
        options.local_search_metaheuristic = guided
        options.time_limit.FromMilliseconds(max(1, round(1000 * time_limit)))
    solution, seconds = _timed(model.SolveWithParameters, options)
    if solution is None:
        return None, seconds
    routes: Routes = [(kind, []) for kind in kinds]
    for vehicle, (_, stops) in enumerate(routes):
        at = model.Start(vehicle)
        while not model.IsEnd(at := solution.Value(model.NextVar(at))):
            stops.append(manager.IndexToNode(at))
    return routes, seconds


def _constrain(model: Any, index: Any, fleet: Fleet, capacities: Any, shifts: Any) -> None:
    """Give an OR-Tools model the loads, the times, the pairs and the prizes."""
    solver, pairs = model.solver(), fleet["pairs"]
    stops = [*fleet["singles"], *(stop for pair in pairs for stop in pair)]
    for d, demand in enumerate(fleet["demand"].T):
        if demand.any():
            limits, change = [capacity[d] for capacity in capacities], demand.copy()
            change[[b for _, b in pairs]] *= -1
            if not pairs:  # the load that is delivered, counted up from 0
                counted = model.RegisterUnaryTransitVector(change.tolist())
                model.AddDimensionWithVehicleCapacity(counted, 0, limits, True, f"load {d}")
                continue
            change[fleet["singles"]] *= -1  # the load on board, which is 0 at the end
            carried = model.RegisterUnaryTransitVector(change.tolist())
            model.AddDimensionWithVehicleCapacity(carried, 0, limits, False, f"load {d}")
            for vehicle in range(len(limits)):
                model.GetDimensionOrDie(f"load {d}").CumulVar(model.End(vehicle)).SetValue(0)
    if fleet["times"].any() or fleet["service"].any() or pairs:
        busy = model.RegisterTransitMatrix((fleet["times"] + fleet["service"][:, None]).tolist())
        horizon = max(latest for _, latest in shifts)
        model.AddDimension(busy, horizon, horizon, False, "time")
        clock = model.GetDimensionOrDie("time").CumulVar
        for stop in stops:
            clock(index(stop)).SetRange(*fleet["windows"][stop].tolist())
        for vehicle, shift in enumerate(shifts):
            clock(model.Start(vehicle)).SetRange(*shift)
            clock(model.End(vehicle)).SetRange(*shift)
    for a, b in pairs:
        model.AddPickupAndDelivery(index(a), index(b))
        solver.Add(model.VehicleVar(index(a)) == model.VehicleVar(index(b)))
    for stop in stops:
        if fleet["prize"][stop] >= 0:
            model.AddDisjunction([index(stop)], int(fleet["prize"][stop]))


if __name__ == "__main__":
    call = Path(sys.argv[1])
    name, given = pickle.loads(call.read_bytes())
    call.write_bytes(pickle.dumps(globals()[name](*given)))
