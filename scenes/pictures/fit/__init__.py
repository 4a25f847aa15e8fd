"""The pictures of the lesson `fit`."""
