"""What the pointer does: gestures, the stamp in hand and the selection."""
