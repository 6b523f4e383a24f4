"""A term as a flat list of nodes, so that its depth does not matter and what it shares stays shared."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, TypeAlias

from ._native import Model, Term, assemble, operator
from ._parts import declaration
from ._sorts import native_sort, wrap_sort
from ._terms import ExprRef, SeqRef, as_character

# What makes a term, and the places of its children among the earlier nodes.
Node: TypeAlias = tuple[tuple[Any, ...], list[int]]


def parts(term: Term) -> tuple[tuple[Any, ...], list[Term]]:
    match operator(term), term.kind():
        case ("value",), "Bool" | "Int" | "BitVec":
            return ("number", term.number(), term.sort().width()), []
        case ("value",), "Real":
            return ("number", Fraction(*term.fraction()), 0), []
        # A container or a long string is evaluated again from the operators that spell it.
        case ("value",), _ if not (spelled := term.spelled()).is_value():
            return ("evaluate",), [spelled]
        case ("value",), _:
            return ("string", term.characters(0, term.length())), []
        case ("named", *_) as head, _:
            return head, term.children()
        case ("quantifier", sorts, *rest), _:
            return ("quantifier", [wrap_sort(sort) for sort in sorts], *rest), term.children()
        case ("element" | "variable" as kind, sort, number), _:
            return (kind, wrap_sort(sort), number), []
    return ("call", declaration(term)), term.children()


def joined(head: tuple[Any, ...], children: list[Term]) -> Term:
    match head:
        case ("number", bool() as truth, _):
            return Term.of_bool(truth)
        case ("number", Fraction() as number, _):
            return Term.of_fraction(number.as_integer_ratio())
        case ("number", number, width):
            return Term.of_bits(number, width) if width else Term.of_int(number)
        case ("string", text):
            return Term.of_str(text)
        case ("evaluate",):
            return Model().eval(children[0])
        case ("named", name, indices):
            return Term.apply(name, indices, children)
        case ("quantifier", sorts, *rest):
            return assemble(("quantifier", [native_sort(sort) for sort in sorts], *rest), children)
        case ("call", function):
            return function._call(children)
    return assemble((head[0], native_sort(head[1]), head[2]), [])


def key(term: Term) -> Term | int:
    """The parts of a value are made anew each time, and `==` does not tell spellings apart."""
    return term if term.is_value() else term.identity()


def nodes(root: Term) -> list[Node]:
    found: list[Node] = []
    # Each entry keeps alive the term whose identity is its key.
    places: dict[Term | int, tuple[int, Term]] = {}
    pending: list[tuple[Term, tuple[tuple[Any, ...], list[Term]] | None]] = [(root, None)]
    while pending:
        term, known = pending.pop()
        if known is not None:
            places[key(term)] = len(found), term
            found.append((known[0], [places[key(child)][0] for child in known[1]]))
        elif key(term) not in places:
            head, children = parts(term)
            pending += [(term, (head, children)), *((child, None) for child in children)]
    return found


def restored(kind: type[ExprRef], listed: list[Node], is_character: bool) -> ExprRef:
    terms: list[Term] = []
    for head, places in listed:
        terms.append(joined(head, [terms[place] for place in places]))
    term = kind(terms[-1])
    return as_character(term) if is_character and isinstance(term, SeqRef) else term
