"""What the suites share: their options, and peers' results kept from one run to the next."""

import json
from dataclasses import dataclass
from pathlib import Path


class Finished(BaseException):
    """Ends a run from inside the function. No library catches it."""


@dataclass(frozen=True)
class Settings:
    quick: bool = False
    seeds: int = 1
    budget: float | None = None
    only: tuple[str, ...] = ()
    solvers: tuple[str, ...] = ()
    keep: Path | None = None
    threads: int | None = None

    def budget_or(self, usual):
        return self.budget or usual / (20 if self.quick else 1)

    def problems(self, names):
        names = [name for name in names if not self.only or name in self.only]
        return names[:2] if self.quick else names

    def chosen(self, solvers):
        return [name for name in solvers if not self.solvers or name.startswith(self.solvers)]

    def runs(self, run, solver, *job):
        """`run(solver, *job, seed)` for each seed. A peer's results come from `keep`, if there."""
        keeping = self.keep and not solver.startswith("fastga")
        kept = json.loads(self.keep.read_text()) if keeping and self.keep.exists() else {}
        results = []
        for seed in range(1, self.seeds + 1):
            if (key := repr((solver, *job, seed))) not in kept:
                kept[key] = run(solver, *job, seed)
                if keeping:
                    self.keep.write_text(json.dumps(kept))
            results.append(kept[key])
        return results
