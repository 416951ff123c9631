"""How a generation is put in order: by score, by feasibility or by dominance."""
