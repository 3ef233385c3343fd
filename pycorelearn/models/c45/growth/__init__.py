"""Growing a tree on many samples at once. Plain C4.5 is the case of one sample.

A node holds each of its rows once, with the list of the samples that contain it, and in sorted order for each
attribute. One pass over that order scores the attribute for all samples together.
"""
