#!/usr/bin/env python3
"""A template that connects another model checker to sabot crosscheck. Copy it, and replace holds_in.

As it stands it decides CTL, so that you can see it work first:

    sabot crosscheck --logic ctl --dialect json --states-pattern 'holds in:(.*)' \\
        --against 'python3 scripts/adapter.py {model} {formula_file}'

docs/crosscheck.md describes both files.
"""

import json
import sys


class Model:
    """A graph in NetworkX's node-link JSON."""

    def __init__(self, data):
        self.states = {node["id"] for node in data["nodes"]}
        self.atoms = {node["id"]: set(node.get("atoms", [])) for node in data["nodes"]}
        # What the angel pays for a pair that is not listed.
        self.absent_cost = float(data["graph"].get("absent_cost", "inf"))
        # The price of each listed pair. An absent one is not there until the angel adds it.
        self.cost = {(e["source"], e["target"]): float(e.get("cost", 1)) for e in data["edges"]}
        self.edges = {(e["source"], e["target"]) for e in data["edges"] if not e.get("absent")}


def holds_in(model, formula):
    """Return the set of states where a formula holds. Call your checker here.

    A formula is a tree: {"op": "G", "demon": {"team": true, "budget": 2}, "args": [{"op": "atom", "name": "p"}]}.
    """
    if "demon" in formula or "angel" in formula or "bound" in formula:
        raise NotImplementedError("this template decides CTL alone")
    op, every = formula["op"], model.states
    args = [holds_in(model, arg) for arg in formula.get("args", [])]

    def step(targets):
        if formula.get("dual"):  # E
            return {s for s, t in model.edges if t in targets}
        return every - {s for s, t in model.edges if t not in targets}

    def fixpoint(states, update):
        while update(states) != states:
            states = update(states)
        return states

    rules = {
        "true": lambda: every,
        "false": set,
        "atom": lambda: {s for s in every if formula["name"] in model.atoms[s]},
        "!": lambda a: every - a,
        "&": lambda a, b: a & b,
        "|": lambda a, b: a | b,
        "->": lambda a, b: (every - a) | b,
        "<->": lambda a, b: every - (a ^ b),
        "X": step,
        "F": lambda a: fixpoint(set(), lambda z: a | step(z)),
        "G": lambda a: fixpoint(every, lambda z: a & step(z)),
        "U": lambda a, b: fixpoint(set(), lambda z: b | (a & step(z))),
        "R": lambda a, b: fixpoint(every, lambda z: b & (a | step(z))),
    }
    return rules[op](*args)


def main():
    model_path, formula_path = sys.argv[1:]
    with open(model_path, encoding="utf-8") as model, open(formula_path, encoding="utf-8") as formula:
        states = holds_in(Model(json.load(model)), json.load(formula))
    print("holds in:", *sorted(states))


if __name__ == "__main__":
    main()
