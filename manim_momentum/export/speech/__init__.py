"""Spoken captions."""
