"""Engine matches and the other tools that measure the engine."""
