"""Parses the golden SQL of BigQuery or Redshift with sqlfluff's grammar for it."""

import pathlib
import re
import sys
from collections.abc import Iterator

from sqlfluff.core import FluffConfig, Linter

GOLDEN = pathlib.Path(__file__).resolve().parents[2] / "golden"

TOKEN = re.compile(r"""--[^\n]*|\$\$.*?\$\$|"{3}.*?"{3}|'(?:[^'\\]|\\.)*'|;|.""", re.DOTALL)
BRANCH = re.compile(r"\A((BEGIN\n|IF .*?\sTHEN\n|END( IF)?\Z)\s*)+", re.DOTALL)
BODY = re.compile(r"\$\$(.*)\$\$", re.DOTALL)


def statements(text: str) -> Iterator[str]:
    statement = ""
    for token in TOKEN.findall(text + ";"):
        if token == ";":
            yield BRANCH.sub("", statement.strip())
            if body := BODY.search(statement):
                yield re.sub(r"\$\d", "argument", body[1].strip())
            statement = ""
        elif not token.startswith("--"):
            statement += token


def main(dialect: str) -> int:
    linter = Linter(config=FluffConfig(overrides={"dialect": dialect, "templater": "raw", "large_file_skip_byte_limit": 0}))

    def problem(statement: str) -> str:
        return "; ".join(v.desc() for v in linter.parse_string(statement + ";\n").violations)

    if not problem("MERGE t USING WHEN"):
        sys.exit("sqlfluff accepts a broken statement")
    places: dict[str, tuple[str, pathlib.Path]] = {}
    for file in sorted(GOLDEN.glob(f"*/{dialect}/**/*.sql")):
        for statement in statements(file.read_text(encoding="utf-8")):
            # The bookkeeping of two tables differs only in literals and numbers.
            places.setdefault(re.sub(r"'[\w-]*'|\b\d+\b", "", statement), (statement, file))
    failures = 0
    for statement, file in places.values():
        if statement and (found_problem := problem(statement)):
            failures += 1
            print(f"{file}: {statement[:100]!r}: {found_problem[:300]!r}", flush=True)
    print(f"sqlfluff: {len(places)} distinct statements, {failures} refused")
    return 1 if failures or not places else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
