"""This package does all that the window does, but needs no window. Presses, keys and ticks drive it.

    loop, commands     a frame's timing; the table of all that a user can ask for
    editor             composes the parts, and runs a frame
    modes/             editing, the atlas of runs, the rule browser, the wall display and making a film
    views/, tools/     the camera and all that is shown; gestures, the stamp and the selection
    world/             the board with its past and its file; it knows no camera or tool

Each layer imports only from those below it.
"""
