"""Runs one of VITAMIN's explicit checkers, and prints the states where a formula holds.

Usage: vitamin.py ol|ctl MODEL FORMULA, with VITAMIN on PYTHONPATH. See docs/crosscheck.md.
"""

import re
import sys

logic, model, formula = sys.argv[1:]
if logic == "ol":
    from vitamin_model_checker.model_checker_interface.explicit.OL.OL import model_checking

    result = model_checking(formula, model)["res"]
else:
    from vitamin_model_checker.model_checker_interface.explicit.CTL.CTL import model_checking
    from vitamin_model_checker.models.costCGS.costCGS import costCGS

    result = model_checking(costCGS(), formula, model)["res"]

if not re.fullmatch(r"\w+: (set\(\)|\{.*\})", result):
    sys.exit(result)
print("holds in:", *re.findall(r"'([^']*)'", result))
