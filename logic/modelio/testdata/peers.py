"""Reads and writes graphs with NetworkX and igraph, for peers_test.go.

peers.py read FILE...   prints the edges that each library finds in each file, as JSON
peers.py write FOLDER   writes one graph in each format of each library
"""
import json
import math
import sys

import igraph
import networkx


def read_networkx(path):
    if path.endswith(".json"):
        with open(path, encoding="utf-8") as file:
            data = json.load(file)
        # NetworkX looks for "links" before 3.6, and for "edges" since.
        graph = networkx.node_link_graph({**data, "links": data["edges"]})
    elif path.endswith(".gml"):
        graph = networkx.read_gml(path)
    else:
        graph = networkx.read_graphml(path)
    return graph.is_directed(), list(graph.edges(data="cost"))


def read_igraph(path):
    if path.endswith(".gml"):
        graph = igraph.Graph.Read_GML(path)
        names = graph.vs["label"]
    else:
        graph = igraph.Graph.Read_GraphML(path)
        # Its GraphML reader leaves an id's & as libxml2 hands it over.
        names = [name.replace("&#38;", "&") for name in graph.vs["id"]]
    return graph.is_directed(), [(names[e.source], names[e.target], e["cost"]) for e in graph.es]


def read(paths):
    readings = []
    for path in paths:
        for library, reader in ("NetworkX", read_networkx), ("igraph", read_igraph):
            if library == "igraph" and path.endswith(".json"):
                continue
            directed, edges = reader(path)
            edges = [(s, t, "%g" % float(cost)) for s, t, cost in edges]
            readings.append({"library": library, "path": path, "directed": directed, "edges": edges})
    json.dump(readings, sys.stdout)


def write(folder):
    lab = 'R&D "é"'
    graph = networkx.MultiDiGraph(initial="web", absent_cost=4, switches="duct=3")
    graph.add_node("web", atoms='"front end"', removal_cost=2.0)
    graph.add_node(lab, atoms="db", removal_cost=math.inf)
    graph.add_edge("web", lab, cost=0.001, needs="duct")
    graph.add_edge("web", lab, cost=math.inf)
    graph.add_edge(lab, "web", cost=2.0, add_cost=5.0, absent=True)
    networkx.write_graphml(graph, folder + "/networkx.graphml")

    other = igraph.Graph.from_networkx(graph, vertex_attr_hashable="name")
    for extension in "gml", "graphml", "dot":
        other.write(folder + "/igraph." + extension, extension)

    # These two formats have lists and objects.
    graph.nodes["web"]["atoms"] = ["front end"]
    graph.graph["switches"] = {"duct": 3}
    networkx.write_gml(graph, folder + "/networkx.gml")
    with open(folder + "/networkx.json", "w", encoding="utf-8") as file:
        json.dump(networkx.node_link_data(graph), file)


if sys.argv[1] == "read":
    read(sys.argv[2:])
else:
    write(sys.argv[2])
