"""How often a harmless sentence is blurred, by the group that it names.

    python benchmarks/groups.py [--model BUNDLE]

Each group is put in every held-out clean line of the contrast sets that has a slot for one. These are hard
cases (denials, quotations, reports of violence), so the rates are far above those of ordinary text.
"""

import argparse
import random
import re
import statistics
from pathlib import Path

from hateblur import Scanner
from hateblur.tokens import LANGUAGES
from hateblur.training.templates import ContrastSets

WORST = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", type=Path)
    scanner = Scanner(parser.parse_args().model)
    print("| Language | Groups | Lines | Median group | Most often blurred |\n|---|---|---|---|---|")
    for language in LANGUAGES:
        sets = ContrastSets(language)
        clean = [line for line in sets.lines["dev"] if line.label == "c"]
        lines = [line for line in clean if re.search(r"(pl|sg)\}", line.template)]
        rates = {}
        for group in list(sets.groups["protected"]):
            sets.groups["protected"] = [group]
            texts = [sets.expand(line, "dev", random.Random(line.template)).text for line in lines]
            rates[group.forms["pl"]] = statistics.mean(bool(each.spans) for each in scanner.scan(texts))
        ranked = sorted(rates.items(), key=lambda entry: -entry[1])
        worst = ", ".join(f"{name} {rate:.0%}" for name, rate in ranked[:WORST])
        median = statistics.median(rates.values())
        print(f"| {language} | {len(rates)} | {len(lines)} | {median:.0%} | {worst} |", flush=True)


if __name__ == "__main__":
    main()
