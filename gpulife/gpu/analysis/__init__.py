"""Answers questions about a board: when it settles, what is on it, and what it was before."""
