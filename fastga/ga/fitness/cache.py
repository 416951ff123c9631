"""The values of the discrete points that were scored, so that none is scored twice.

A search runs alike with or without them. So timings may decide whether they are used, and a seed
still gives one result.
"""

import math

import numpy as np

from fastga.ga.fitness.objective import Evaluate, Tables, joined, padded
from fastga.ga.spaces import Space
from fastga.jit.compiling import clock
from fastga.run.checkpoint import State

MAX_BYTES = 2**28  # when it is full, the older half is forgotten
MAX_SAVED_BYTES = 2**22  # of the newest points go into a checkpoint
ENTRY_BYTES = 150  # that Python needs for a point, besides its genes and values
TRIAL_CALLS, TRIAL_LOOKUPS = 2000, 100_000  # after either, timings are trusted
MIN_REPEATS = 0.02  # the share of repeats to expect, even if there have been fewer so far


class Cache:
    def __init__(self, space: Space) -> None:
        self._space = space
        self._rows: dict[bytes, int] = {}  # in the order of the rows of `_tables`
        self._tables: Tables = []
        self.repeats = 0
        """The number of evaluations that needed no call."""

    def missing(self, genomes: np.ndarray) -> tuple[list[bytes], list[int]]:
        """The key of each genome, and the position of one genome for each key that is new."""
        keys, known = _keys(self._space.canonical(genomes)), self._rows
        return keys, sorted({key: i for i, key in enumerate(keys) if key not in known}.values())

    def complete(
        self, keys: list[bytes], new: list[int], tables: Tables, done: int
    ) -> tuple[Tables, int]:
        """Remember the values of the `new` points. Give those of all `keys`, and their number."""
        if done < len(new):  # a stop; a NaN then cannot be told from a row that was left out
            scored = (tables[0] == tables[0]).reshape(len(tables[0]), -1).any(1) if done else []
            rows = np.flatnonzero(scored)
            self._add([keys[new[row]] for row in rows], [table[rows] for table in tables])
            count = len(self._rows)
            if not count:
                return tables, done
            places = [self._rows.get(key, count) for key in keys]
            found = len(keys) - places.count(count)
            self.repeats += found - len(rows)
            whole = [padded(table[:count], count + 1)[places] for table in self._tables]
            return whole, found + done - len(rows)
        self._add([keys[i] for i in new], tables)
        self.repeats += len(keys) - len(new)
        rows = np.fromiter(map(self._rows.__getitem__, keys), np.intp, len(keys))
        whole = [table[rows] for table in self._tables]
        if len(self._rows) * self._entry_bytes() > MAX_BYTES:
            self.restore(self.state(MAX_BYTES // 2))
        return whole, len(keys)

    def around(self, evaluate: Evaluate, always: bool) -> Evaluate:
        """`evaluate` for new points only: `always`, or unless look-ups cost more than they save."""
        calls, call_seconds, lookup_seconds, cheap = 0, math.inf, math.inf, False

        def cached(genomes: np.ndarray) -> tuple[Tables, int]:
            nonlocal calls, call_seconds, lookup_seconds, cheap
            if cheap:
                return evaluate(genomes)
            began = clock()
            keys, new = self.missing(genomes)
            asked = clock()
            tables, done = evaluate(genomes[new]) if new else ([], 0)
            busy = clock() - asked
            scored = self.complete(keys, new, tables, done)
            if done and not always:
                call_seconds = min(call_seconds, busy / done)
                lookup_seconds = min(lookup_seconds, (clock() - began - busy) / len(keys))
            calls += done
            if calls > TRIAL_CALLS or self.repeats > TRIAL_LOOKUPS:
                share = max(self.repeats / (self.repeats + calls), MIN_REPEATS)
                cheap = not always and share * call_seconds < lookup_seconds
            return scored

        return cached

    def state(self, most_bytes: int = MAX_SAVED_BYTES) -> State:
        count = len(self._rows)
        if not count:
            return {}
        first = max(0, count - 1 - most_bytes // self._entry_bytes())
        keys = np.frombuffer(b"".join(list(self._rows)[first:]), np.uint8)
        state = {f"cache_{i}": table[first:count] for i, table in enumerate(self._tables)}
        return state | {"cache": keys.reshape(count - first, -1), "repeats": self.repeats}

    def restore(self, state: State) -> None:
        if "cache" in state:
            self._rows, self._tables, self.repeats = {}, [], int(state["repeats"])
            count = sum(key.startswith("cache_") for key in state)
            self._add(_keys(state["cache"]), [state[f"cache_{i}"] for i in range(count)])

    def _add(self, keys: list[bytes], tables: Tables) -> None:
        if not keys:
            return
        start, end = len(self._rows), len(self._rows) + len(keys)
        self._tables = self._tables or [table[:0] for table in tables]
        for i, (old, new) in enumerate(zip(self._tables, tables, strict=True)):
            if end > len(old) or old.shape[1:] != new.shape[1:]:
                self._tables[i] = padded(joined(np.concatenate, [old[:start], new]), 2 * end)
            else:
                old[start:end] = new
        self._rows.update(zip(keys, range(start, end), strict=True))

    def _entry_bytes(self) -> int:
        values = sum(table[:2].nbytes for table in self._tables)
        return ENTRY_BYTES + len(next(iter(self._rows))) + values


def cache_for(space: Space, wanted: bool | None) -> Cache | None:
    """A cache if one is `wanted`, or by default if the space is discrete."""
    if wanted not in (None, True, False):
        raise TypeError(f"cache must be True, False or None, not {wanted!r}")
    return Cache(space) if wanted or (wanted is None and not len(space.real_genes)) else None


def _keys(rows: np.ndarray) -> list[bytes]:
    rows = np.ascontiguousarray(rows)
    return rows.view(f"V{rows[0].nbytes}").ravel().tolist()  # type: ignore[no-any-return]
