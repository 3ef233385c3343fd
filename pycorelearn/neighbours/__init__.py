"""The nearest rows of a table, as the Relief family measures and orders them."""
