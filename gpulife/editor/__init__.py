"""All that the window does, without the window: driven by presses, keys and ticks.

Every change to the board is a job in one queue (work.py), so changes happen in the order asked for
and a long one is spread over frames. The picture is brought up to date only between them.
"""
