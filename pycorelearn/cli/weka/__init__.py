"""What the commands named after Weka's classifiers share: its flags, and its way of testing a tree."""
