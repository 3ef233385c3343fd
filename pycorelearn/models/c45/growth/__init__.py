"""Growing a tree on many samples at once. Plain C4.5 is the case of one sample.

A node holds each of its rows once, with the list of the samples that contain it, and in sorted order for each
attribute. One pass over that order scores the attribute for all samples together.

The terms of this folder:

entry     a row in a node, with its weight there
voter     a sample that, in a node, has enough rows and more than one class, and so proposes a test
draw      one occurrence of an entry's row in a voter; sampling with replacement can give several
cell      one class of one voter in a node, numbered `class * n_voters + voter`
proposal  a voter's best test on one attribute
drop      the fall in entropy, summed over the rows and in nats, that a test brings
"""
