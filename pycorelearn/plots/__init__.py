"""Pictures of tree views and of arrays. They need the extra `[plot]`, and load matplotlib only when one is drawn."""
