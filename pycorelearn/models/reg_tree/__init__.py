"""The regression tree."""
