"""Writing files whole, and never over the user's own."""
