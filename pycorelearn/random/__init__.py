"""The random generators of the references, draw for draw."""
