"""The formats of Life programs, with a module for each."""
