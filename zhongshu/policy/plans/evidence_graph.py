"""How far each piece of knowledge can be trusted, from what it rests on."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import rustworkx as rx

ASSERTED = 0.9
INFERRED = 0.7
"""The share of confidence that one link passes on."""
_ROOT = 0


class EvidenceGraph:
    """Edges run from a support to what rests on it, and from one root to whatever stands by itself."""

    def __init__(self, own: Mapping[str, float], links: Sequence[tuple[str, str, bool]]) -> None:
        """`own` is each node's confidence with no support. A link is (source, target, asserted)."""
        self._own, self._ids = own, ["", *own]
        self._index = index = {node: place for place, node in enumerate(self._ids)}
        # Costs are log(1 / confidence), so the shortest path is the strongest chain.
        costs = (math.log(1 / INFERRED), math.log(1 / ASSERTED))
        self._edges = [(index[t], index[s], costs[a]) for s, t, a in links if s in index and t in index]
        graph = self._graph([(_ROOT, index[node], math.log(1 / alone)) for node, alone in own.items()])
        self._flow = graph
        self._cost = rx.digraph_dijkstra_shortest_path_lengths(graph, _ROOT, float)

    def _graph(self, from_root: list[tuple[int, int, float]]) -> "rx.PyDiGraph[str | None, float]":
        graph: rx.PyDiGraph[str | None, float] = rx.PyDiGraph()
        graph.add_nodes_from(self._ids)
        graph.extend_from_weighted_edge_list(self._edges + from_root)
        return graph

    def confidence(self, node: str) -> float:
        return round(math.exp(-self._cost[self._index[node]]), 6)

    def if_confirmed(self, node: str) -> dict[str, float]:
        """The confidence that would reach the node itself, and all that rests on it."""
        start = self._index[node]
        if not self._flow.out_degree(start):
            return {node: 1.0}
        costs = rx.digraph_dijkstra_shortest_path_lengths(self._flow, start, float)
        return {node: 1.0} | {self._ids[place]: math.exp(-cost) for place, cost in costs.items()}

    @cached_property
    def _dominators(self) -> dict[int, int]:
        resting = {source for _, source, _ in self._edges}
        grounds = (p for p, alone in enumerate(self._own.values(), 1) if p not in resting or alone == 1)
        return rx.immediate_dominators(self._graph([(_ROOT, place, 0.0) for place in grounds]), _ROOT)

    def single_points(self, node: str) -> Iterator[str]:
        """The unconfirmed nodes through which all of this one's support passes, nearest first."""
        place = self._index[node]
        while (place := self._dominators.get(place, _ROOT)) != _ROOT:
            if self._own[self._ids[place]] < 1:
                yield self._ids[place]
