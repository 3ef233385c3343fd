"""C4.5 and consolidated trees."""
