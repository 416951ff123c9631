"""The kernels of the vehicle routing search: ruin and recreate under annealing."""
