"""Success-history based adaptive differential evolution (SHADE)."""
