"""The first steps, shown inside the window so that they stand in nobody's way."""
