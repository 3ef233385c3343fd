"""The samples that vote on a consolidated tree: how many, how large, and which rows."""
