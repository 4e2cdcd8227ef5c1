"""Top-1 accuracy as typed, and with one typing error of each kind in every question.

python benchmarks/typing_noise.py BOT TEST.csv [--backend NAME]
"""

import argparse
from pathlib import Path

from faqbot.evaluate.intents import Plan, evaluate
from faqbot.evaluate.metrics import accuracy

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("bot", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--backend", action="append", default=[])
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    for result in evaluate(given.bot, Plan(given.backend, [given.test], seed=given.seed)).results:
        clean = 100 * accuracy(result.outcomes)
        print(f"{result.name:8}{'as typed':14}{clean:5.1f}")
        for kind, outcomes in result.noised.items():
            noised = 100 * accuracy(outcomes)
            print(f"{result.name:8}{kind:14}{noised:5.1f}{noised - clean:+7.1f}")
