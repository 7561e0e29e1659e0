"""Wraps OpenGL itself: contexts, shader programs, textures, and the calls that draw a pass."""
