"""A mode is what the window is being used for. The editor is always in one, and `Editor.enter` changes it."""
