"""The pictures of the lesson `noise`."""
