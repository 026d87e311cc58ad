"""Finds in the source each reason, error and CLI line that a person may be shown."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

import zhongshu

ROOT = Path(zhongshu.__file__).parent
REASON = re.compile(r"(?:^|_)(?:reasons?|refusal|notes?|why|OUT_OF_REACH)$", re.IGNORECASE)
"""The names of the variables and parameters that hold a reason."""
MISUSE = {"TypeError", "ValueError", "KeyError", "RuntimeError", "AttributeError", "AssertionError"}
"""These are for programmers."""


def messages() -> dict[str, dict[str, str]]:
    """For each catalog, the English of each message, with the file that holds it."""
    trees = {path: ast.parse(path.read_text(encoding="utf-8")) for path in sorted(ROOT.rglob("*.py"))}
    places = dict(place for tree in trees.values() for place in _reason_parameters(tree))
    found: dict[str, dict[str, str]] = {"reasons": {}, "errors": {}, "cli": {}}
    for path, tree in trees.items():
        for node in ast.walk(tree):
            for area, value in _shown(node, places, in_files="files" in path.parts):
                found[area] |= dict.fromkeys(_templates(value), str(path.relative_to(ROOT)))
    return found


def _reason_parameters(tree: ast.AST) -> Iterator[tuple[str, int]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            names = [given.arg for given in node.args.args if given.arg not in ("self", "cls")]
            yield from ((node.name, place) for place, name in enumerate(names) if REASON.search(name))


def _shown(node: ast.AST, places: dict[str, int], *, in_files: bool) -> Iterator[tuple[str, ast.expr]]:
    match node:
        case ast.keyword(arg=str(name), value=value) if REASON.search(name):
            yield "reasons", value
        case ast.Assign(targets=[target], value=value) if REASON.search(_name(target)):
            yield "reasons", value
        case ast.Assign(targets=[ast.Name(id="dimensions")], value=ast.Dict(values=scored)):
            yield from (("reasons", value) for value in scored)
        case ast.ClassDef(name=name) if name == "Preferences" or name.endswith("Settings"):
            described = (inner for inner in ast.walk(node) if getattr(inner, "arg", "") == "description")
            yield from (("cli", inner.value) for inner in described)
        case ast.FunctionDef(returns=ast.Name(id="Finding")):
            returned = (inner.value for inner in ast.walk(node) if isinstance(inner, ast.Return))
            yield from (("cli", value.elts[1]) for value in returned if isinstance(value, ast.Tuple))
        case ast.FunctionDef(returns=ast.Name(id="Scored")):
            returns = (inner for inner in ast.walk(node) if isinstance(inner, ast.Return))
            yield from (("reasons", inner.value) for inner in returns)
        case ast.Call(func=ast.Attribute(attr="append", value=held), args=[value]) if REASON.search(
            _name(held)
        ):
            yield "reasons", value
        case ast.Call(func=called, args=[first, *_] as given):
            name = _name(called)
            if name in ("fail", "warn") or (name.endswith("Error") and name not in MISUSE):
                yield "errors", given[-1]
            elif name in ("tr", "translatable"):
                yield "cli", first
            elif name in ("Skipped", "Doubted") and in_files:
                yield "reasons", first
            elif name == "show_all":
                yield from (("cli", empty) for empty in given[2:])
            elif places.get(name, len(given)) < len(given):
                yield "reasons", given[places[name]]


def _name(node: ast.expr) -> str:
    return getattr(node, "id", None) or getattr(node, "attr", "")


def _templates(node: ast.expr) -> Iterator[str]:
    """Each text that the expression may give, with a field for each value that is put in."""
    match node:
        case ast.Constant(value=str(text)) if re.search("[a-z]{2}", text):
            yield _template([node])
        case ast.JoinedStr(values=parts):
            if any(isinstance(part, ast.Constant) and re.search("[a-z]{2}", part.value) for part in parts):
                yield _template(parts)
        case ast.IfExp(body=one, orelse=other):
            yield from (*_templates(one), *_templates(other))
        case ast.BoolOp(values=parts) | ast.List(elts=parts) | ast.Tuple(elts=parts):
            yield from (text for part in parts for text in _templates(part))


def _template(parts: list[ast.expr]) -> str:
    texts, number = [], 0
    for part in parts:
        if isinstance(part, ast.Constant):
            texts.append(part.value.replace("{", "{{").replace("}", "}}"))
        else:
            texts.append(f"{{{number}}}")
            number += 1
    return "".join(texts)
