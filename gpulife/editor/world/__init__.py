"""This package holds the board, with its timeline, its undo history and the file that it belongs to.

Every change is a task in one queue (tasks.py), so changes happen in the order asked for and a long one is
spread over frames. Only `World` writes this state. It then fires an event, to which the other parts listen.
"""
