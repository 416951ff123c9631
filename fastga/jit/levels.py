"""The kinds of CPU that portable code is compiled for.

Code for a level runs on each CPU that has the level's features. Numba allows LLVM neither to fuse
nor to reorder floating-point operations, so every level gives the same results.
"""

import platform


def _features(names: str) -> frozenset[str]:
    return frozenset(f"+{name}" for name in names.split())


# The levels of the x86-64 psABI, in LLVM's words. All that version 1 needs is part of x86-64.
_V2 = _features("crc32 cx16 popcnt sahf sse3 sse4.1 sse4.2 ssse3")
_V3 = _V2 | _features("avx avx2 bmi bmi2 f16c fma lzcnt movbe xsave")
_V4 = _V3 | _features("avx512bw avx512cd avx512dq avx512f avx512vl")
LEVELS: dict[str, frozenset[str]] = (
    {"x86-64-v4": _V4, "x86-64-v3": _V3, "x86-64": frozenset()}
    if platform.machine().lower() in ("x86_64", "amd64")
    else {"generic": frozenset()}
)
# For version 4 LLVM would gather and scatter, which made `ops.pmx` 1.6 times as slow on Zen 5.
TUNING = "+prefer-no-gather,+prefer-no-scatter" if "x86-64" in LEVELS else ""


def is_level(cpu: str, features: str) -> bool:
    """Whether Numba's target, a CPU's name and its features, is a level and nothing more."""
    return cpu in LEVELS and features == TUNING


def levels_within(cpu: str, features: str) -> list[str]:
    """The levels whose code runs on a target, the fastest first."""
    has = LEVELS[cpu] if is_level(cpu, features) else frozenset(features.split(","))
    return [level for level, needs in LEVELS.items() if needs <= has]
