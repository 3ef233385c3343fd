"""A binary heap of nodes with the best score on top. Ties are common, and `heapq` would order them otherwise."""

from pycorelearn._jit import Floats, Ints, routine


@routine
def sift_in_last(heap: Ints, scores: Floats) -> None:
    """Give the node at the end its place. `scores` is by node."""
    place = len(heap) - 1
    while place and scores[heap[(place - 1) // 2]] < scores[heap[place]]:
        parent = (place - 1) // 2
        heap[place], heap[parent], place = heap[parent], heap[place], parent


@routine
def sift_out_best(heap: Ints, scores: Floats) -> None:
    """Move the best node to the end, and leave a heap before it."""
    place, last = 0, len(heap) - 1
    heap[0], heap[last] = heap[last], heap[0]
    while 2 * place + 1 < last:
        child = 2 * place + 1
        child += child + 1 < last and scores[heap[child]] < scores[heap[child + 1]]
        if not scores[heap[place]] < scores[heap[child]]:
            break
        heap[place], heap[child], place = heap[child], heap[place], child
