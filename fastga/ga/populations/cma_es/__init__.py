"""Covariance matrix adaptation (CMA-ES)."""
