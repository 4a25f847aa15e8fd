"""The pictures of the lesson `nesterov`."""
