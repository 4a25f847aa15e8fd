"""What a lesson is written with: the base scene, its beats and its stage."""
