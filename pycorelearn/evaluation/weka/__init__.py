"""What Weka prints and writes about a classifier's predictions, in its layout."""
