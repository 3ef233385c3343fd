"""The file that holds a saved model. docs/saved-models.md describes the format."""
