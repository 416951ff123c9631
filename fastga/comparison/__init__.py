"""Run several solvers over instances and seeds, and report what each achieves."""

from fastga.comparison.ranking import Ranking
from fastga.comparison.report import Comparison
from fastga.comparison.running import compare
from fastga.comparison.trials import Trial

__all__ = ["Comparison", "Ranking", "Trial", "compare"]
