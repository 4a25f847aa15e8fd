"""Playing a scene: its timeline, and its frames. The only code that touches Manim's renderer or camera."""
