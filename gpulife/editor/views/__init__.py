"""The camera, and all that is shown through it or worked out beside the board."""
