"""What a film says, and in which symbols and colours. Nothing here imports Manim."""
