"""The pictures of the lesson `local_minimum`."""
