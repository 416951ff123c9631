"""What a checkpoint of the search holds, under keys that no rename in the code may change."""

from typing import Any

import numpy as np

from fastga.problem import Problem
from fastga.run.checkpoint import State
from fastga.tsp.budget import Progress, Request
from fastga.tsp.engine.arrays import Ints
from fastga.tsp.formulations import Costs, Formulation, Position
from fastga.tsp.incumbent import Incumbent
from fastga.tsp.phases import Phase, Plan, Regions

PHASE = "phase."  # before each key of the phase's own state


def identity(problem: Problem, request: Request, initial: Ints | None) -> tuple[object, ...]:
    """What a resumed call must share with the first."""
    return "eax", *problem.identity, initial, request.population, request.local_only


class Checkpoint:
    """If there is a file to resume, `costs` and `position` say where its search stood."""

    def __init__(self, best: Incumbent, request: Request, initial: Ints | None) -> None:
        self.best = best
        self.costs: Costs | None = None
        self.position: Position | None = None
        self._phase_state: State = {}
        if (state := best.monitor.resume(identity(best.problem, request, initial))) is not None:
            state = _from_version_1(state) if state["fastga_checkpoint"] == 1 else state
            self._load(state, request)

    def follow(self, formulation: Formulation, position: Position, phase: Phase) -> None:
        """Save this phase from now on. If it is the one in the file, restore it first."""
        if self.position is not None:
            phase.restore(self._phase_state)
            self.best.offer_order(formulation.reduction, phase.best, phase.lengths[0])
            self.position, self._phase_state = None, {}
        self._current = formulation.costs, position, phase

    def save(self, final: bool = False) -> None:
        self.best.monitor.save(self._state, final)

    def _state(self) -> State:
        costs, (progress, plan, order), phase = self._current
        assert plan is not None
        return {PHASE + key: value for key, value in phase.state().items()} | {
            "tour": self.best.tour,
            "symmetrised": costs.symmetrised,
            "ceiling": costs.ceiling or 0.0,
            "rounds": progress.rounds,
            "generations": progress.generations,
            "descent_seconds": progress.descent_seconds,
            "agreed": progress.agreed,
            "first_order": order,
            "plan.kind": plan.kind,
            "plan.population": plan.population,
            "plan.kicks": plan.kicks,
            "plan.seconds": plan.seconds,
            "plan.regions": np.array(plan.regions or (), np.float64),
        }

    def _load(self, state: State, request: Request) -> None:
        def value(key: str) -> Any:
            return np.asarray(state[key]).tolist()

        progress = Progress(
            None, value("rounds"), value("generations"), value("descent_seconds"), value("agreed")
        )
        regions = value("plan.regions")
        plan = Plan(
            kind=value("plan.kind"),
            population=value("plan.population"),
            kicks=value("plan.kicks"),
            generations=request.generations - progress.generations,  # it may have been raised
            seconds=value("plan.seconds"),
            regions=Regions(regions[0], int(regions[1]), *regions[2:]) if regions else None,
        )
        self.best.offer(state["tour"])
        self.costs = Costs(value("symmetrised"), value("ceiling") or None)
        self.position = Position(progress, plan, state["first_order"])
        self._phase_state = {k.removeprefix(PHASE): state[k] for k in state if k.startswith(PHASE)}


def _from_version_1(old: State) -> State:
    """Version 1 numbered the descent -2 and the long edges -1, and stored a plan as floats."""
    population, kicks, seconds, *regions = old["effort"].tolist()
    number = int(old["round"])
    phase = old | ({"frequencies": old["census"]} if "census" in old else {})
    return {PHASE + key: value for key, value in phase.items()} | {
        "tour": old["tour"],
        "symmetrised": old["likeness"],
        "ceiling": old["ceiling"],
        "rounds": max(number, 0),
        "generations": 0,
        "agreed": 0,
        "descent_seconds": old["descent"],
        "first_order": old["began_with"],
        "plan.kind": {-2: "descend", -1: "long_edges"}.get(
            number, "eax" if population else "kicks"
        ),
        "plan.population": int(population),
        "plan.kicks": kicks,
        "plan.seconds": seconds,
        "plan.regions": regions if "wave" in old else (),
    }
