"""Claims that search all small graphs or remove their edges, which no sheet states well."""

import networkx

import exactmc as mc


def connected_graphs(most):
    return [graph for graph in networkx.graph_atlas_g()[2:209] if len(graph) <= most and networkx.is_connected(graph)]


def test_only_bridges_attain_the_bound_for_an_edge():
    """A-edge-commute: the commute time along an edge is 2m for a bridge, and less for any other."""
    graphs = connected_graphs(6)
    assert len(graphs) == 142
    for graph in graphs:
        walk, bridges = mc.RandomWalk(graph), set(map(frozenset, networkx.bridges(graph)))
        for edge in graph.edges:
            slack = 2 * graph.number_of_edges() - mc.commute_time(walk, between=list(edge)).value
            assert slack == 0 if frozenset(edge) in bridges else slack > 0


def test_the_edge_chain_is_periodic_for_bipartite_graphs():
    """A-edge-chain: its stationary law is uniform even where it does not converge."""
    for graph in connected_graphs(5):
        chain = mc.families.directed_edge_chain(mc.RandomWalk(graph))
        assert bool(mc.classes(chain)["aperiodic"]) != networkx.is_bipartite(graph)


def test_the_smallest_graphs_whose_cover_time_an_edge_changes():
    """A-lollipop-remark: the first drop is from the path on 3 vertices, and the first rise from the ring of 4."""
    drops, rises = [], []
    for graph in connected_graphs(4):
        before = mc.cover_time(mc.RandomWalk(graph)).value
        for edge in networkx.non_edges(graph):
            after = mc.cover_time(mc.RandomWalk([*map(list, graph.edges), list(edge)])).value
            if after != before:
                (drops if after < before else rises).append(graph)
    assert networkx.is_isomorphic(drops[0], networkx.path_graph(3))
    assert networkx.is_isomorphic(rises[0], networkx.cycle_graph(4))
