"""Exact Shapley values of trees, in the game where a hidden attribute sends a row down all branches of its tests.

A player is a set of attributes. On the path to a node, a player lets a share `shown` of the row through if it is shown,
and a share `hidden` if it is not. If each player is shown with probability t, the node is reached with the product of
`t * shown + (1 - t) * hidden` over the players. A Shapley value is the integral, over t from 0 to 1, of the derivative
of the expected prediction by one player's t. That is a polynomial, which Gauss's rule integrates exactly from a few
points. No factor is negative and nothing is divided out of a sum, so depth costs no accuracy.
"""
