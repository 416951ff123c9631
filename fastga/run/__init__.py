"""What every search shares: its clock, stopping, history, progress and checkpoints."""

from fastga.run.history import History
from fastga.run.monitor import Monitor, Status

__all__ = ["History", "Monitor", "Status"]
