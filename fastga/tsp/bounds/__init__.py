"""Lower bounds and proofs of optimality. `bounding.py` is the way in, and `proof.py` the method."""
