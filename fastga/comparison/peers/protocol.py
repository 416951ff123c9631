"""What a peer is."""

import importlib.util
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Peer:
    needs: str
    """A Python module; or a program on the PATH, if no `package` brings it."""
    run: Callable[..., Any] = field(repr=False)
    package: str | None = None

    @property
    def installed(self) -> bool:
        find = importlib.util.find_spec if self.package else shutil.which
        return find(self.needs) is not None

    def require(self, name: str) -> None:
        if self.installed:
            return
        if self.package:
            raise ModuleNotFoundError(f"{name} is not installed: pip install {self.package}")
        raise FileNotFoundError(f"{name} is not installed: there is no {self.needs} on the PATH")
