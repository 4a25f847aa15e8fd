"""Playing a scene: its timeline, and its frames."""
