"""ordEval: how often a higher or lower value of an ordered attribute comes with a higher or lower class."""
