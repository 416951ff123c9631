"""A population as the arrays of a checkpoint."""

import numpy as np

from fastga.run.checkpoint import State
from fastga.vrp.annealer import Weights
from fastga.vrp.budget import Pacing
from fastga.vrp.plan import Plan
from fastga.vrp.population import Member


def pack(members: list[Member], pacing: Pacing) -> State:
    state = {"pacing": np.array(pacing), "weights": np.array([m.weights for m in members])}
    for m, member in enumerate(members):
        for name, plan in (("best", member.best), ("last", member.last)):
            state |= {f"{name}_{m}_{field}": value for field, value in plan._asdict().items()}
    return state


def unpack(state: State) -> tuple[list[Member], Pacing]:
    def plan(name: str) -> Plan:
        return Plan(*(state[f"{name}_{field}"] for field in Plan._fields))

    members = [
        Member(plan(f"best_{m}"), plan(f"last_{m}"), Weights(*weights))
        for m, weights in enumerate(state["weights"].tolist())
    ]
    return members, Pacing(*state["pacing"].tolist())
