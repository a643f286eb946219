"""The rules of docs/architecture.md for who includes whom, and for what also runs on Windows."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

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


# Of the C library, what does the same everywhere. Others are POSIX, take names in a code page, or count in longs.
# g_rename becomes `rename` only where that is right.
PORTABLE = r"""mem(chr|cmp|cpy|move|set) str(chr|cmp|cspn|len|ncmp|pbrk|rchr|spn|str|cpy) (mod|ldexp|frexp)f? copysign scalbn
    f(close|eof|error|flush|getc|gets|printf|putc|puts|read|seek|write) getc ungetc printf snprintf puts putchar tmpfile(64)?
    std(in|out|err) malloc calloc realloc free qsort bsearch abs abort setlocale longjmp d?c?gettext bind_textdomain_codeset
    vfprintf rename _Exit _setjmp __errno_location __stack_chk_fail __\w+_chk""".split()


def symbols(*words):
    return set(re.findall(r"^(\w+)[@ ]", subprocess.check_output(["nm", "--portability", *words], text=True), re.M))


@pytest.mark.linux
def test_only_the_system_file_calls_what_windows_lacks():
    build = Path(os.environ["VKF_CLI"]).parents[1]
    objects = [build / unit["output"] for unit in json.loads((build / "compile_commands.json").read_text())
               if re.fullmatch(r"(src|plugin)/(?!gimp2/.*/main).*(?<!system-posix)\.c\.o", unit["output"])]
    libc = subprocess.check_output(["cc", "-print-file-name=libc.so.6"], text=True).strip()
    used = symbols("--undefined-only", *objects) & symbols("--dynamic", "--defined-only", libc)
    assert "fwrite" in used and [name for name in used if not re.fullmatch("|".join(PORTABLE), name)] == []


def test_nothing_is_counted_in_longs():
    """They have 32 bits on Windows. Those that MPFR and babl take or give fit."""
    fitting = "mpfr_|mpc_|exponent|babl_process"
    found = []
    for path in [*ROOT.glob("src/**/*.[ch]*"), *ROOT.glob("plugin/**/*.[ch]")]:
        code = re.sub(r'/\*.*?\*/|"(\\.|[^"\\\n])*"', "", path.read_text(), flags=re.S)
        found += [(path.name, statement.strip()) for statement in code.split(";")
                  if re.search(r"\b(g?long|\d+[uU]?[lL])\b", statement) and not re.search(fitting, statement)]
    assert found == []
