"""The Relief family: an attribute is good if it differs more from near rows of other classes than of the same."""
