"""The pictures of the lesson `adam`."""
