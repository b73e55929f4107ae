from langchain_community.graphs.networkx_graph import KnowledgeTriple, NetworkxEntityGraph


def drive(entry, single, triples):
    """Return the facts that a memory could load, sorted. A second graph is in use all the while."""
    graph, other = entry(single), entry(["knows"])
    if not isinstance(graph, NetworkxEntityGraph):
        return "an object that is not a NetworkxEntityGraph"
    for triple in triples:
        graph.add_triple(KnowledgeTriple(*triple))
        other.add_triple(KnowledgeTriple(triple[0], "is in", "another graph"))
    subjects = {subject for subject, _, _ in triples}
    return sorted(fact for subject in subjects for fact in graph.get_entity_knowledge(subject))
