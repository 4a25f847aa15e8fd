"""The pictures of the lesson `valley`."""
