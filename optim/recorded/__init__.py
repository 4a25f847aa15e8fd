"""Runs that were logged elsewhere: reading their files, and projecting them onto a plane."""

from optim.recorded.columns import GivenColumns
from optim.recorded.projection import Projection, project
from optim.recorded.reading import read_log
from optim.recorded.runs import LoggedRun

__all__ = ["GivenColumns", "LoggedRun", "Projection", "project", "read_log"]
