"""What lies on the way down from a start, and the numbers that make a story of it."""
