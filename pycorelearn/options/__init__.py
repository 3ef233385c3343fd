"""The one table of options, and the step from a call's keywords to a model's typed settings."""
