"""The pictures of `adam`."""
