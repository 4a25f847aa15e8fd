"""What the user asked for, checked before anything is drawn. Nothing here imports Manim."""
