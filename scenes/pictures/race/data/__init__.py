"""The pictures of a race on a loss from data."""
