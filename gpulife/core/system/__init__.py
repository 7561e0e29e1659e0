"""The parts that any program needs: errors, jobs, events, signals and the user's folders."""
