"""For each lesson, the answer to the question that its slides and the course page ask."""
