"""The pictures of the lesson `race`."""
