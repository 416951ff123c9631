"""Other people's solvers, run as black boxes with their best settings, if they are installed."""
