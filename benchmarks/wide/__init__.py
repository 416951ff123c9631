"""Every public function, adapter and command, timed at three sizes beside its nearest peer."""

GROUPS = (
    *("shapes", "routes", "costs", "vehicles", "kernels", "optimisers", "designs", "files"),
    *("comparisons", "pictures", "adapters", "programs", "commands"),
)
