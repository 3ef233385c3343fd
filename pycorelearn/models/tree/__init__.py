"""The decision tree and its leaf models."""
