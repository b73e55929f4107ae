# case: backwards
# advice: Measure distances on `graph.to_undirected()`, so that an arrow can be walked from either end.
import networkx as nx


def facts_near(graph: nx.MultiDiGraph, names: list[str], hops: int) -> list[str]:
    both_ways = graph
    near = set()
    for name in names:
        if name in graph:
            distances = nx.single_source_shortest_path_length(both_ways, name)
            near.update(other for other, distance in distances.items() if distance < hops)
    arrows = graph.edges(data="relation")
    return sorted({f"{start} {relation} {end}" for start, end, relation in arrows if start in near or end in near})
