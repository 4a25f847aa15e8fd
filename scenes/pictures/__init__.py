"""Pictures that only one lesson uses."""
