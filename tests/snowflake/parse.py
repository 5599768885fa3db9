"""Parses the golden Snowflake SQL with a parser that onceload does not use itself.

sqlglot is given every statement. sqlfluff, which is slow but knows options, is given
those that sqlglot cannot judge. What neither reads is listed in UNCHECKED.
"""

import collections
import functools
import logging
import pathlib
import re
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import sqlfluff.core
    import sqlglot

GOLDEN = pathlib.Path(__file__).resolve().parents[2] / "golden"

TOKEN = re.compile(r"""--[^\n]*|'[^']*'|"[^"]*"|\$\$.*?\$\$|;|[^-'"$;]+|.""", re.DOTALL)
STEP = re.compile(r"(CALL \S+step\(.*?, )\$\$(.*)\$\$\)", re.DOTALL)
BODY = re.compile(r"(CREATE OR REPLACE (FUNCTION|PROCEDURE) .*?|EXECUTE IMMEDIATE )\$\$(.*)\$\$", re.DOTALL)
BRANCH = re.compile(r"\A((BEGIN|EXCEPTION\s+WHEN \w+ THEN|IF \([^\n]*\) THEN)\n\s*)+")
SCRIPTING = re.compile(r"DECLARE|END|RAISE|RETURN |EXECUTE IMMEDIATE |\w+ := |SELECT .* INTO :")

# Statements with options, and others that sqlglot passes over or reads loosely.
FOR_SQLFLUFF = re.compile(
    r"CREATE (OR REPLACE |OR ALTER )?(TEMPORARY )?(FILE FORMAT|PIPE|STREAM|TASK|TAG|MASKING|PROCEDURE)|COPY|CALL|USE"
    r"|ALTER (SESSION|PIPE|TASK|MASKING|TAG)|ALTER TABLE .*( TAG |CLUSTER)|DROP (TASK|PIPE|STREAM)|DECLARE|BEGIN\n"
)

# Syntax that neither parser reads. It is cut out, and the rest of its statement parsed.
UNCHECKED: dict[str, str] = {
    "MULTI_LINE in a JSON format": r"(?<=TYPE = JSON\n  COMPRESSION = AUTO)\s+MULTI_LINE = \w+",
    "NULL_IF in a Parquet format": r"(?<=BINARY_AS_TEXT = FALSE\n  TRIM_SPACE = FALSE)\s+NULL_IF = \(\)",
    "TEMPORARY before FILE FORMAT": r"TEMPORARY (?=FILE FORMAT)",
    "a schema and FORCE in ALTER TAG": r"(?<=SET MASKING POLICY )\w+\.| FORCE\Z",
    "a variable without a default": r"\ADECLARE\s+\w+ \w+;\n",
}

# Words that Snowflake reserves and PostgreSQL does not, so that neither onceload's check nor the stand-in minds them.
RESERVED = frozenset({
    "alter", "asof", "by", "connect", "current", "delete", "drop", "following", "increment", "insert", "match_condition", "minus", "of",
    "qualify", "regexp", "revoke", "rlike", "row", "rows", "sample", "set", "start", "trigger", "try_cast", "update", "values", "whenever",
})

# Statements that commit an open transaction.
DEFINITION = re.compile(r"(CREATE|ALTER|DROP|COMMENT|SET|USE)\b")


def scripts() -> list[pathlib.Path]:
    """Lists the golden scripts, and stops if a kind of them has moved out of sight."""
    files = sorted(GOLDEN.glob("*/snowflake/**/*.sql"))
    for kind in ["merge.sql", "task.sql", "ledger.sql", "V*.sql", "R__*.sql"]:
        if not any(file.match(kind) for file in files):
            sys.exit(f"{GOLDEN} has no {kind}")
    return files


def split(text: str) -> Iterator[str]:
    statement = ""
    for token in TOKEN.findall(text + ";"):
        if token == ";":
            if statement.strip():
                yield statement.strip()
            statement = ""
        elif not token.startswith("--"):
            statement += token


def unfold(statement: str, unchecked: collections.Counter[str]) -> Iterator[str]:
    """Gives a statement and those in its body, which a parser would take for a string."""
    if step := STEP.fullmatch(statement):
        yield re.sub(r"\(.*", "('', 1, '')", step[1])
        yield from unfold(step[2].strip(), unchecked)
    elif body := BODY.fullmatch(statement):
        if body[2]:
            yield body[1] + "'body'"
        if "JAVASCRIPT" in body[1]:
            unchecked["the JavaScript of onceload_fail"] += 1
        elif body[2] == "FUNCTION":
            yield f"SELECT {body[3]}"
        else:
            yield from unfold_block(body[3])
    elif statement.startswith("ALTER SESSION SET"):
        # sqlfluff takes one parameter at a time.
        yield from (f"ALTER SESSION SET {setting}" for setting in re.findall(r"\w+ = (?:'[^']*'|\w+)", statement))
    else:
        yield statement


def unfold_block(body: str) -> Iterator[str]:
    """Gives a block's plain statements, and then its outline, which is short enough for sqlfluff."""
    outline = []
    for statement in split(body):
        inner = BRANCH.sub("", statement)
        if SCRIPTING.match(inner):
            outline.append(statement)
        else:
            yield inner
            if inner != statement:
                outline.append(statement.removesuffix(inner) + "SELECT 1")
    yield ";\n".join(outline)


def commits_early(statements: list[str]) -> str:
    """Gives the first statement that would end a transaction before its COMMIT."""
    inside = False
    for statement in statements:
        if inside and DEFINITION.match(statement):
            return statement
        inside = statement == "BEGIN TRANSACTION" or (inside and statement != "COMMIT")
    return ""


def with_sqlglot(statement: str) -> str:
    import sqlglot

    logging.getLogger("sqlglot").setLevel(logging.ERROR)
    try:
        tree = sqlglot.parse_one(statement, read="snowflake")
    except sqlglot.errors.SqlglotError as error:
        return str(error)
    return "passed over as opaque" if tree.find(sqlglot.exp.Command) else reserved_name(tree) or unsupported_subquery(tree)


def reserved_name(tree: "sqlglot.exp.Expression") -> str:
    from sqlglot import exp

    names = (name.name for name in tree.find_all(exp.Identifier) if not name.quoted and name.name.lower() in RESERVED)
    return next((f"{name} is a reserved word" for name in names), "")


def unsupported_subquery(tree: "sqlglot.exp.Expression") -> str:
    """Snowflake takes a correlated, IN or EXISTS subquery only in WHERE, and under OR only an uncorrelated EXISTS."""
    from sqlglot import exp

    for query in tree.find_all(exp.Select):
        place = query.find_ancestor(exp.Where, exp.From, exp.Join, exp.CTE, exp.Select, exp.Update, exp.Merge, exp.Or)
        inside = {source.alias_or_name for source in query.find_all(exp.Table, exp.Subquery, exp.Lateral, exp.Values)}
        correlated = any(column.table and column.table not in inside for column in query.find_all(exp.Column))
        tested = isinstance(query.parent, exp.Exists) or isinstance(query.parent and query.parent.parent, exp.In)
        if isinstance(place, exp.Or) and isinstance(query.parent, exp.Exists) and not correlated:
            place = place.find_ancestor(exp.Where, exp.Select)
        if (correlated or tested) and not isinstance(place, exp.Where):
            return "a subquery stands under OR" if isinstance(place, exp.Or) else "a subquery stands outside WHERE"
    return ""


@functools.cache
def linter() -> "sqlfluff.core.Linter":
    from sqlfluff.core import FluffConfig, Linter

    return Linter(config=FluffConfig(overrides={"dialect": "snowflake", "templater": "raw"}))


def with_sqlfluff(statement: str) -> str:
    return "; ".join(v.desc() for v in linter().parse_string(statement + ";\n").violations)


# Each parser, and statements that it must refuse.
PARSERS: dict[str, tuple[Callable[[str], str], list[str]]] = {
    "sqlglot": (
        with_sqlglot,
        [
            "SELECT (1 FROM t",
            "DELETE FROM t WHERE t.a = 1 OR EXISTS (SELECT 1 FROM u WHERE u.a = t.a)",
            "SELECT (SELECT u.b FROM u WHERE u.a = t.a) FROM t",
            "SELECT a IN (SELECT b FROM u) FROM t",
            "SELECT a FROM (SELECT 1 AS a) AS following",
        ],
    ),
    "sqlfluff": (with_sqlfluff, ["CREATE STREAM s ON TABLE t APPEND = TRUE", "BEGIN\nIF (TRUE) THEN\nRETURN 1;\nEND"]),
}


def main(name: str) -> int:
    parse, broken = PARSERS[name]
    if accepted := [statement for statement in broken if not parse(statement)]:
        sys.exit(f"{name} accepts the broken statements {accepted}")
    unchecked: collections.Counter[str] = collections.Counter()
    places: dict[str, pathlib.Path] = {}
    failures = 0
    for file in scripts():
        statements = [inner for outer in split(file.read_text(encoding="utf-8")) for inner in unfold(outer, unchecked)]
        if early := commits_early(statements):
            failures += 1
            print(f"{file}: {early[:100]!r} would commit its transaction")
        for statement in statements:
            if bool(FOR_SQLFLUFF.match(statement)) == (name == "sqlfluff"):
                places.setdefault(statement, file)
    for statement, file in places.items():
        for what, pattern in UNCHECKED.items():
            statement, found = re.subn(pattern, "", statement)
            unchecked[what] += found
        if statement and (problem := parse(statement)):
            failures += 1
            print(f"{file}: {statement[:100]!r}: {problem[:300]!r}")
    print(f"{name}: {len(places)} distinct statements, {failures} refused")
    for what, count in (+unchecked).items():
        print(f"  unchecked: {what} ({count})")
    return 1 if failures or not places else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
