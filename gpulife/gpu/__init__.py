"""This package does the work on the GPU, and needs no window. Each part uses only those above it.

    gl         contexts, textures and draws
    engine     Board: the cells, as a pool of tiles, and their stepping
    picture    a board's trails and light, and their colours on a target
    analysis   what a board settles into, and what it holds
    export     pictures and films

All passes go through a method of Gpu. Work that can be long is a Job (see core/system/jobs.py).
"""
