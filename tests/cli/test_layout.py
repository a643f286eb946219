"""The rules of docs/architecture.md for who includes whom."""

import re

from expected import ROOT

ORDER = ["base", "image", "gpu", "formula", "io", "kind", "movie", "explore", "cli"]


def test_folders_include_only_from_those_above_and_nothing_shared_includes_a_kind():
    kinds = {path.parent.name for path in ROOT.glob("src/*/kind.c")}
    wrong = []
    for path in [*ROOT.glob("src/**/*.[ch]"), *ROOT.glob("plugin/**/*.[ch]")]:
        parts = path.relative_to(ROOT).parts
        shared = ORDER[:ORDER.index(parts[1]) + 1] if parts[0] == "src" and parts[1] in ORDER else ORDER
        for included in re.findall(r'#include "(?:gtk/)?(\w+)/(?!abi)', path.read_text()):
            if included in {*ORDER, *kinds} - {*shared, *parts}:
                wrong.append((str(path), included))
    assert len(kinds) >= 2 and wrong == []
