"""Pictures that only the valley lesson uses."""
