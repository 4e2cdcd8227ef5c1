"""python -m training DATA [--only PART]"""

import argparse
from pathlib import Path

from training import asking, intent_calibration, ranking, reader

# In this order: the later ones are fitted on what the earlier ones give.
PARTS = {
    "reader": reader.make_head,
    "intents": lambda data: intent_calibration.make(data / "intents"),
    "entries": ranking.make_entries,
    "passages": ranking.make_passages,
    "asking": asking.make,
}

parser = argparse.ArgumentParser(description="Makes the fitted files that ship with faqbot.")
parser.add_argument("data", type=Path, help="The folder that training/README.md describes.")
parser.add_argument("--only", choices=PARTS, action="append", help="Repeatable. By default, all.")
options = parser.parse_args()
for name in options.only or PARTS:
    print(f"Making {name}", flush=True)
    PARTS[name](options.data)
