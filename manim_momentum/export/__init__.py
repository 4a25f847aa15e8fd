"""Turning a film into the files that a course needs."""
