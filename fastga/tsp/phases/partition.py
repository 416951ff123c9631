"""A phase carried out on each region of a large tour, one wave of disjoint regions at a time."""

import math

import numpy as np

from fastga.jit.compiling import clock
from fastga.jit.random import subkey
from fastga.run.checkpoint import State
from fastga.run.remote import run_remotely
from fastga.tsp.engine.arrays import NONE, Nodes
from fastga.tsp.engine.graph import Graph, tour_cost
from fastga.tsp.engine.regions import Region, cut_out, plan_waves, put_back
from fastga.tsp.engine.tour import index, new_tour
from fastga.tsp.params import FEWEST_REGION_NODES, WAVE_REGIONS
from fastga.tsp.phases.protocol import Outcome, Phase, Plan, Workers, run_to_end


class Partition:
    def __init__(
        self, graph: Graph, order: Nodes, plan: Plan, key: int, workers: Workers, each: type[Phase]
    ) -> None:
        assert plan.regions is not None
        self.graph, self.plan, self.key, self.workers, self.each = graph, plan, key, workers, each
        self._deadline, self._remote_workers = clock() + plan.seconds, workers.team.size
        self.busy_seconds, self.generations = 0.0, 0
        self.tour, self.lengths = new_tour(order), np.array([tour_cost(graph, order)])
        self._after_whole_wave = order
        cells = 1 << ((len(order) - 1) // int(plan.regions.cell)).bit_length()
        most = max(WAVE_REGIONS, plan.regions.wave_share * cells)
        self._waves, self.wave = plan_waves(graph, self.tour, cells, plan.regions.margin, most), 0
        self._local = np.full(len(order), NONE, np.uint32)

    @property
    def best(self) -> Nodes:
        return self.tour.order

    @property
    def done(self) -> bool:
        return self.wave == len(self._waves)

    @property
    def fraction(self) -> float | None:
        done = sum(map(len, self._waves[: self.wave])) / sum(map(len, self._waves))
        return None if self.plan.kind == "descend" else done

    def step(self) -> bool:
        wave = self._waves[self.wave]
        regions = [cut_out(self.graph, self.tour, nodes, self._local) for nodes in wave]
        regions = [region for region in regions if len(region.order) >= FEWEST_REGION_NODES]
        share = len(wave) / sum(map(len, self._waves[self.wave :]))
        seconds = 0.97 * share * (self._deadline - clock())  # the rest is for putting them back
        outcomes = (self._send if self.workers.executor else self._share)(regions, seconds)
        self.busy_seconds += sum(each.seconds for each in outcomes.values())
        self.generations = max([self.generations, *(o.generations for o in outcomes.values())])
        gains = [(regions[i], o.order, o.gain) for i, o in sorted(outcomes.items()) if o.gain]
        self.lengths -= put_back(self.graph, self.tour, gains)
        index(self.tour)  # with its links in the slots that a resumed run would use
        if not self.workers.stopped():
            self.wave, self._after_whole_wave = self.wave + 1, self.best.copy()
        return self.plan.is_round

    def state(self) -> State:
        left = self._deadline - clock()
        return {"order": self._after_whole_wave, "wave": self.wave, "left": left}

    def restore(self, state: State) -> None:
        self._after_whole_wave, self.wave = state["order"], int(state["wave"])
        self._deadline = clock() + float(state["left"])
        self.tour = new_tour(self._after_whole_wave)
        self.lengths[0] = tour_cost(self.graph, self.best)

    def _job(
        self, regions: list[Region], i: int, seconds: float
    ) -> tuple[type[Phase], Graph, Nodes, Plan, int]:
        plan, key = self.plan._replace(seconds=seconds), subkey(subkey(self.key, self.wave), i)
        return self.each, regions[i].graph, regions[i].order, plan, key

    def _share(self, regions: list[Region], seconds: float) -> dict[int, Outcome]:
        """Give each thread a region at a time. Populations left over then use all threads."""
        team, stopped, _ = self.workers
        alone = len(regions) - (len(regions) % team.size if self.plan.population else 0)
        turns = math.ceil(alone / team.size) + (len(regions) - alone) / team.size
        deadline, outcomes = clock() + seconds, {}

        def work(i: int, member: int) -> None:
            if not stopped():
                left = (deadline - clock()) / (turns - i // team.size)
                outcomes[i] = run_to_end(*self._job(regions, i, left), stopped)

        team.share(work, alone)
        for i in range(alone, len(regions)):
            left = (deadline - clock()) / (len(regions) - i)
            outcomes[i] = run_to_end(*self._job(regions, i, left), stopped, team)
        return outcomes

    def _send(self, regions: list[Region], seconds: float) -> dict[int, Outcome]:
        """An executor does not say how many workers it has, so estimate that from the last wave."""
        _, stopped, executor = self.workers
        assert executor is not None
        began, turns = clock(), math.ceil(len(regions) / self._remote_workers)
        jobs = [self._job(regions, i, seconds / turns) for i in range(len(regions))]
        outcomes = dict(run_remotely(executor, run_to_end, jobs, stopped))
        busy = sum(outcome.seconds for outcome in outcomes.values())
        self._remote_workers = max(1, math.ceil(busy / (clock() - began) - 0.1))
        return outcomes
