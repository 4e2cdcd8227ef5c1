"""Fits the confidence of a reader again, without training it. Needed when the search changes.

    python -m benchmarks.reader_calibration READER OUT.json SQUAD.json... --off-topic INTENTS...

The shipped weights are the files calibration*.json in faqbot/qa/model/.
"""

import argparse
from pathlib import Path

from faqbot.qa.readers import load_reader
from faqbot.qa.training.calibrating import calibrate
from faqbot.qa.training.corpus import read_data
from faqbot.settings import load_settings

HANDBOOKS = sorted(Path(__file__).with_name("handbooks").glob("held-*.json"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader")
    parser.add_argument("out", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--held-out", type=Path, nargs="*", default=HANDBOOKS)
    parser.add_argument("--off-topic", type=Path, nargs="*", default=[])
    options = parser.parse_args()
    settings = load_settings(Path(), reader=options.reader)
    data = read_data(options.files, options.held_out, options.off_topic)
    calibrate(load_reader(settings), data, settings).write(options.out)


if __name__ == "__main__":
    main()
