"""What the layout check looks for in one picture."""
