#!/usr/bin/env python3
"""Answers planning questions with sabot, and as a MILP on HiGHS. Needs SciPy 1.9 and NetworkX.

Usage: highs.py SABOT SECONDS CASE...

A case is FAMILY:SIZE:SEED, for a planning family of `sabot generate`, or FILE.gr, for a Steiner tree problem in the
format of PACE 2018.

Prints each answer with its seconds, without reading or building the model, and the geometric mean of their ratio."""
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict

import networkx
from scipy import optimize, sparse

HOPS, BUDGET = 12, 6
MAX_FLOWS = 10**6  # links times terminals; beyond that the program takes gigabytes


class Milp:
    """Variables from 0 to 1 that are named by any key, rows of the form `least <= sum <= most`, and a cost to minimise."""

    def __init__(self):
        self.columns = defaultdict(lambda: len(self.columns))
        self.costs, self.integers, self.entries, self.bounds = {}, set(), [], []

    def require(self, least, *terms, most=float("inf")):
        self.entries += [(factor, len(self.bounds), self.columns[key]) for factor, key in terms]
        self.bounds.append((least, most))

    def solve(self, seconds):
        if not self.bounds:
            return 0, 0
        factors, rows, columns = zip(*self.entries)
        matrix = sparse.csr_matrix((factors, (rows, columns)))
        costs = [self.costs.get(key, 0) for key in self.columns]
        integrality = [key in self.integers for key in self.columns]
        start = time.process_time()
        result = optimize.milp(costs, integrality=integrality, bounds=(0, 1), constraints=(matrix, *zip(*self.bounds)),
                               options={"time_limit": seconds, "mip_rel_gap": 0})
        spent = time.process_time() - start
        return round(result.fun) if result.status == 0 else "none" if result.status == 2 else "unknown", spent


class Question(Milp):
    def __init__(self, model):
        super().__init__()
        self.model, self.start = model, model["graph"]["initial"]
        self.nodes = {node["id"]: node for node in model["nodes"]}
        self.edges = [edge for edge in model["edges"] if edge["source"] != edge["target"]]

    def having(self, atom):
        return [name for name, node in self.nodes.items() if atom in node.get("atoms", ())]

    def switch(self, key, price):
        """Returns the term of a switch, if it can be flipped."""
        if price == "inf":
            return []
        self.costs[key] = price
        self.integers.add(key)
        return [(1, key)]

    def cuts(self, i):
        edge = self.edges[i]
        terms = self.switch(("edge", i), edge["cost"])
        for name in edge.get("needs", ()):
            terms += self.switch(("switch", name), self.model["graph"]["switches"][name])
        return terms

    def reach(self, steps=0):
        """(state, k) is 1 if the state reaches da, within k steps if they are counted. Returns the k of a whole attack."""
        for i, edge in enumerate(self.edges):
            for k in range(steps) or [None]:
                longer = None if k is None else k + 1
                self.require(0, (1, (edge["source"], longer)), (-1, (edge["target"], k)), *self.cuts(i))
        for k in range(steps + 1) if steps else [None]:
            for state in self.having("da"):
                self.require(1, (1, (state, k)))
        return steps or None

    def patch(self, steps=0):
        whole = self.reach(steps)
        for state in self.having("owned"):
            self.require(0, (-1, (state, whole)))

    def hops(self):
        self.patch(HOPS)

    def best(self):
        whole = self.reach()
        self.require(-BUDGET, *((-price, key) for key, price in self.costs.items()))
        self.costs = {(state, whole): 1 for state in self.having("user")}

    def exploits(self):
        premises = defaultdict(list)
        for edge in self.edges:
            premises[edge["target"]].append(edge["source"])
        for state, sources in premises.items():
            for needed in [sources] if self.nodes[state].get("logic") == "and" else zip(sources):
                terms, least = [(1, state)], 1
                for source in needed:
                    if self.nodes[source].get("logic") == "fact":
                        terms += self.switch(("state", source), self.nodes[source].get("removal_cost", "inf"))
                    else:
                        terms, least = terms + [(-1, source)], least - 1
                self.require(least, *terms)
        self.require(1, (1, self.start))
        for state in self.having("goal"):
            self.require(0, (-1, state))

    def ducts(self):
        for i, edge in enumerate(self.edges):
            for near, far in ((edge["source"], edge["target"]), (edge["target"], edge["source"])):
                self.require(0, (1, near), (-1, far), *self.cuts(i))
        self.require(0, (-1, self.start))
        self.require(len(self.nodes) // 10 + 1, *((1, state) for state in self.nodes))
        self.integers.update(self.nodes)

    def build(self):
        """A new link protects the bridges on the way between its ends."""
        built = networkx.Graph((edge["source"], edge["target"]) for edge in self.edges if not edge.get("absent"))
        protectors = {frozenset(bridge): [] for bridge in networkx.bridges(built)}
        for i, edge in enumerate(self.edges):
            if edge.get("absent"):
                way = networkx.shortest_path(built, edge["source"], edge["target"])
                for link in map(frozenset, zip(way, way[1:])):
                    if link in protectors:
                        protectors[link] += self.switch(i, edge["add_cost"])
        for terms in protectors.values():
            self.require(1, *terms)

    def steiner(self):
        """Each terminal sends a unit of flow to the start, on links that are bought in that direction."""
        arcs = [(e[near], e[far], e["cost"]) for e in self.edges for near, far in (("source", "target"), ("target", "source"))]
        for terminal in self.having("terminal"):
            if terminal == self.start:
                continue
            outflows = defaultdict(list)
            for i, (near, far, price) in enumerate(arcs):
                self.require(0, *self.switch(i, price), (-1, (terminal, i)))
                outflows[near].append((1, (terminal, i)))
                outflows[far].append((-1, (terminal, i)))
            for state, terms in outflows.items():
                supply = (state == terminal) - (state == self.start)
                self.require(supply, *terms, most=supply)

    def maximum_flow(self):
        index, unlimited = {name: i for i, name in enumerate(self.nodes)}, 10**6
        arcs = [(unlimited if e["cost"] == "inf" else e["cost"], index[e["source"]], index[e["target"]]) for e in self.edges]
        arcs += [(unlimited, len(index), index[state]) for state in self.having("owned")]
        capacities, tails, heads = zip(*arcs)
        network = sparse.csr_matrix((capacities, (tails, heads)), shape=(len(index) + 1,) * 2, dtype="int32")
        start = time.process_time()
        flow = sparse.csgraph.maximum_flow(network, len(index), index[self.having("da")[0]]).flow_value
        return flow if flow < unlimited else "none", time.process_time() - start


def convert_pace(path, folder):
    """Writes a model in which every link is on offer, and the formula that joins the terminals."""
    with open(path) as file:
        lines = [line.split() for line in file if line.strip()]
    links = [words[1:] for words in lines if words[0] == "E"]
    terminals = [words[1] for words in lines if words[0] == "T"]
    atoms = dict.fromkeys(terminals, ["terminal"])
    sites = sorted({site for link in links for site in link[:2]}, key=int)
    model = {"directed": False, "multigraph": False, "graph": {"initial": "v" + terminals[0]},
             "nodes": [{"id": "v" + site, "atoms": atoms.get(site, [])} for site in sites],
             "edges": [{"source": "v" + a, "target": "v" + b, "cost": int(cost), "absent": True} for a, b, cost in links]}
    with open(folder + "/model.json", "w") as file:
        json.dump(model, file)
    with open(folder + "/model.txt", "w") as file:
        print(f"<angel ?> now everywhere (terminal -> EF @v{terminals[0]})", file=file)


def compare(sabot, seconds, case):
    with tempfile.TemporaryDirectory() as folder:
        model = folder + "/model.json"
        if case.endswith(".gr"):
            family = "steiner"
            convert_pace(case, folder)
        else:
            family, size, seed = case.split(":")
            subprocess.run([sabot, "generate", family, "--size", size, "--seed", seed, "-o", model], check=True, capture_output=True)
        check = [sabot, "check", model, "-f", folder + "/model.txt", "--json", "--jobs", "1", "--timeout", f"{seconds}s"]
        result = json.loads(subprocess.run(check, capture_output=True).stdout)
        with open(model) as file:
            question = Question(json.load(file))
    if family == "cut":
        return result, question.maximum_flow()
    if family == "steiner" and len(question.edges) * len(question.having("terminal")) > MAX_FLOWS:
        return result, ("too large", 0)
    getattr(question, family)()
    return result, question.solve(seconds)


def main(sabot, seconds, *cases):
    ratios = []
    print("case", "sabot", "seconds", "HiGHS", "seconds", sep="\t")
    for case in cases:
        result, (answer, spent) = compare(sabot, float(seconds), case)
        ours = "unknown" if result["verdict"] == "unknown" else result.get("budget", result.get("count"))
        print(case, ours, f"{result['seconds']:.4f}", answer, f"{spent:.4f}", sep="\t", flush=True)
        if answer != "unknown" and spent > 0:
            ratios.append(spent / result["seconds"])
    if ratios:
        print(f"Where HiGHS answers, it takes {statistics.geometric_mean(ratios):.1f} times as long, by geometric mean.")


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
