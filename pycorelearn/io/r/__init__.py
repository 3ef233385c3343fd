"""R's serialised objects."""
