"""Pictures that only the cancellation lesson uses."""
