"""The pictures of the lesson `tuning`."""
