"""Parses the golden Databricks SQL, and Spark's that it shares, with sqlfluff's Databricks grammar.

Blocks and quoted statements are unfolded first. What that grammar lacks is listed in UNCHECKED.
"""

import collections
import pathlib
import re
import sys
from collections.abc import Iterator

from sqlfluff.core import FluffConfig, Linter

GOLDEN = pathlib.Path(__file__).resolve().parents[2] / "golden"
FOLDERS = ["databricks/databricks", "examples/spark", "evolution/spark", "messy/spark"]

TOKEN = re.compile(r"""--[^\n]*|\br'[^']*'|'(?:[^'\\]|\\.)*'|;|.""", re.DOTALL)
BRANCH = re.compile(r"\A((BEGIN|DECLARE \w+ HANDLER FOR \w+|IF .*?\sTHEN)\s+)+", re.DOTALL)
QUOTED = re.compile(r"EXECUTE IMMEDIATE '(.*)'|DECLARE .* DEFAULT replace\(r'(.*?)', .*", re.DOTALL)

# Syntax that the grammar lacks. It is cut out, and the rest of its statement parsed.
UNCHECKED: dict[str, str] = {
    "the statements of SQL scripting": r"\A(END|EXECUTE IMMEDIATE)\b.*",
    "the pipe operator": r"\AINSERT OVERWRITE \w+\s+FROM .*|\n *\|> [^\n]*",
    "the depth of a recursive query": r"(?<=WITH )RECURSIVE |MAX RECURSION LEVEL \d+ ",
    "a streaming table's schedule": r"SCHEDULE EVERY 1 HOUR\n",
}


def statements(text: str) -> Iterator[str]:
    statement = ""
    for token in TOKEN.findall(text + ";"):
        if token == ";":
            statement = BRANCH.sub("", statement.strip())
            quoted = QUOTED.fullmatch(statement)
            yield (quoted[1] or quoted[2]).strip() if quoted else statement
            statement = ""
        elif not token.startswith("--"):
            statement += token


def main() -> int:
    linter = Linter(config=FluffConfig(overrides={"dialect": "databricks", "templater": "raw", "large_file_skip_byte_limit": 0}))

    def problem(statement: str) -> str:
        return "; ".join(v.desc() for v in linter.parse_string(statement + ";\n").violations)

    if not problem("MERGE t USING WHEN"):
        sys.exit("sqlfluff accepts a broken statement")
    unchecked: collections.Counter[str] = collections.Counter()
    places: dict[str, tuple[str, pathlib.Path]] = {}
    for folder in FOLDERS:
        files = sorted((GOLDEN / folder).glob("**/*.sql"))
        if not files:
            sys.exit(f"{GOLDEN / folder} has no SQL")
        for file in files:
            for statement in statements(file.read_text(encoding="utf-8")):
                # The bookkeeping of two tables differs only in literals and numbers.
                places.setdefault(re.sub(r"'[\w-]*'|\b\d+\b", "", statement), (statement, file))
    failures = 0
    for statement, file in places.values():
        for what, pattern in UNCHECKED.items():
            statement, found = re.subn(pattern, "", statement, flags=re.DOTALL)
            unchecked[what] += found
        if statement and (found_problem := problem(statement)):
            failures += 1
            print(f"{file}: {statement[:100]!r}: {found_problem[:300]!r}", flush=True)
    print(f"sqlfluff: {len(places)} distinct statements, {failures} refused")
    for what, count in (+unchecked).items():
        print(f"  unchecked: {what} ({count})")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
