"""A loss as a place: the landscape, its camera, its riders, and what is drawn and written on it."""
