"""The search engine. It solves one problem: a symmetric tour with integer costs and fixed edges."""
