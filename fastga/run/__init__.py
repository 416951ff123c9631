"""What every search shares: its clock, stopping, history, progress and checkpoints."""

from fastga.run.failures import BatchError
from fastga.run.history import History
from fastga.run.monitor import Monitor, Status

__all__ = ["BatchError", "History", "Monitor", "Status"]
