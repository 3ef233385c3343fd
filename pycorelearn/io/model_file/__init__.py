"""The file that holds a saved model. docs/files.md describes the format."""
