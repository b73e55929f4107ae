import networkx as nx


def drive(entry, triples, names, hops):
    graph = nx.MultiDiGraph()
    for subject, relation, object_ in triples:
        graph.add_edge(subject, object_, relation=relation)
    before = graph.copy()
    facts = entry(graph, names, hops)
    return facts if nx.utils.graphs_equal(graph, before) else "a changed graph"
