# case: two-hops
# advice: An arrow that leaves a name `hops` away takes one step more. Its nearer end must be less than `hops` away.
import networkx as nx


def facts_near(graph: nx.MultiDiGraph, names: list[str], hops: int) -> list[str]:
    both_ways = graph.to_undirected()
    near = set()
    for name in names:
        if name in graph:
            distances = nx.single_source_shortest_path_length(both_ways, name)
            near.update(other for other, distance in distances.items() if distance <= hops)
    arrows = graph.edges(data="relation")
    return sorted({f"{start} {relation} {end}" for start, end, relation in arrows if start in near or end in near})
