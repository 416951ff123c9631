"""Compiled operators over whole populations."""
