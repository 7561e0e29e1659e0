"""Keeps what is seen of a board, which is its trails, light and overview, and turns that into colours."""
