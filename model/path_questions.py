"""What the questions about a path mean, for the referee: each is put to networkx, which no engine uses."""

from collections.abc import Iterable, Sequence
from typing import Any

from .board import Board
from .limits import Unfinished
from .values import Number, Value, tidy

Crossable = Sequence[tuple[Value, Value, Number]]  # each border that a path allows: origin, target and cost
MOST_TRAILS = 1_000_000


def _graph(board: Board, borders: Crossable) -> Any:
    import networkx as nx  # it is slow to import

    graph: Any = nx.DiGraph()
    graph.add_nodes_from(board.spaces)
    graph.add_weighted_edges_from(borders)
    return graph


def least_costs(board: Board, starts: Iterable[Value], borders: Crossable) -> dict[Value, Number]:
    """For each space that can be reached."""
    import networkx as nx

    sources = set(starts)
    costs: Any = nx.multi_source_dijkstra_path_length(_graph(board, borders), sources) if sources else {}
    return {space: tidy(costs[space]) for space in board.spaces if space in costs}


def cheapest_way(board: Board, starts: Iterable[Value], goals: Iterable[Value], borders: Crossable) -> list[Value]:
    """There has to be one."""
    import networkx as nx

    found: Any = nx.multi_source_dijkstra(_graph(board, borders), dict.fromkeys(starts).keys())
    costs, ways = found
    return list(ways[min((goal for goal in goals if goal in costs), key=costs.__getitem__)])


def groups(board: Board, spaces: Iterable[Value], borders: Crossable) -> tuple[tuple[Value, ...], ...]:
    import networkx as nx

    parts = nx.weakly_connected_components(_graph(board, borders).subgraph(spaces))
    in_order = (tuple(space for space in board.spaces if space in part) for part in parts)
    return tuple(sorted(in_order, key=lambda group: board.spaces.position(group[0]) or 0))


def longest_trail(board: Board, borders: Crossable) -> Number:
    """Every trail is made longer by a border at a time. Those with the same end and the same borders go on as one."""
    graph, longest, tried = _graph(board, borders), 0, 0
    bit = {frozenset(pair): 1 << number for number, pair in enumerate(graph.edges)}
    trails: dict[tuple[Value, int], Any] = {(space, 0): 0 for space in graph}
    while trails:
        longest, tried, shorter, trails = max(longest, *trails.values()), tried + len(trails), trails, {}
        if tried > MOST_TRAILS:
            raise Unfinished(f"longest_trail would have to try more than the limit of {MOST_TRAILS:,} trails")
        for (end, used), cost in shorter.items():
            for target, border in graph[end].items():
                if not used & (crossed := bit[frozenset((end, target))]):
                    longer = target, used | crossed
                    trails[longer] = max(trails.get(longer, 0), cost + border["weight"])
    return tidy(longest)
