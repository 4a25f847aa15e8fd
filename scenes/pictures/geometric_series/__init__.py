"""The pictures of the lesson `geometric_series`."""
