"""Prints what z3py sees of random terms, as JSON. It is run once on each library.

generated.py SEED COUNT
"""

import json
import random
import sys

import z3

List = z3.Datatype("L")
List.declare("nil")
List.declare("cons", ("head", z3.IntSort()), ("tail", List))
List = List.create()
NAMES = vars(z3) | {
    "List": List,
    "f": z3.Function("f", z3.IntSort(), z3.StringSort(), z3.IntSort()),
    "k": z3.Int("k"),
    "RE": z3.ReSort(z3.StringSort()),
}

# For each sort, the terms without parts and then the others. A letter in braces is a part of that sort.
GRAMMAR = {
    "B": (
        "Bool('p'); Bool('q'); BoolVal(True); BoolVal(False)",
        """Not({B}); And({B}, {B}); And([{B}]); Or({B}, {B}, {B}); Xor({B}, {B}); Implies({B}, {B});
        {B} == {B}; If({B}, {B}, {B}); {I} < {I}; {I} <= {I}; {I} > {I}; {I} >= {I}; {I} == {I};
        {I} != {I}; {R} < {R}; {R} >= {I}; {R} == {R}; IsInt({R}); Distinct({I}, {I}, {I});
        {S} == {S}; {S} != {S}; {S} < {S}; PrefixOf({S}, {S}); SuffixOf({S}, {S}); Contains({S}, {S});
        InRe({S}, {X}); {V} == {V}; {V} < {V}; ULE({V}, {V}); UGT({V}, {V});
        BVAddNoOverflow({V}, {V}, True); BVAddNoOverflow({V}, {V}, False); BVAddNoUnderflow({V}, {V});
        BVSDivNoOverflow({V}, {V}); BVMulNoOverflow({V}, {V}, False); List.is_cons({L}); {L} == {L};
        {Q} == {Q}; {A} == {A}; {C} <= {C}; {C} == {C}; CharIsDigit({C}); AtMost({B}, {B}, 1);
        PbEq([({B}, 2), ({B}, 3)], 3); IsMember({I}, {T}); IsSubset({T}, {T});
        Array('m', IntSort(), BoolSort(), BoolSort())[{I}, {B}];
        ForAll(k, Implies(And(0 <= k, k < 3), k != {I})); Exists(k, And(0 <= k, k < 3, {A}[k] > {I}))""",
    ),
    "I": (
        "Int('x'); Int('y'); IntVal(0); IntVal(1); IntVal(-3); IntVal(7)",
        """{I} + {I}; {I} - {I}; -{I}; 2 * {I}; {I} / 3; {I} % 2; Sum({I}, {I}, {I}); Sum({B}, {B});
        Abs({I}); If({B}, {I}, {I}); ToInt({R}); Length({S}); Length({Q}); IndexOf({S}, {S}, {I});
        StrToInt({S}); StrToCode({S}); CharToInt({C}); BV2Int({V}); BV2Int({V}, True); {A}[{I}];
        List.head({L}); f({I}, {S}); Lambda(k, k + {I})[{I}]""",
    ),
    "R": (
        "Real('r'); RealVal(2); Q(-1, 3)",
        "{R} + {R}; {R} - {I}; -{R}; {R} / 2; Q(1, 2) * {R}; ToReal({I}); If({B}, {R}, {R})",
    ),
    "S": (
        r"""String('s'); String('t'); StringVal(''); StringVal('ab'); StringVal('1"\u0100\n')""",
        """{S} + {S}; Concat({S}, {S}, {S}); SubString({S}, {I}, {I}); {S}.at({I});
        Replace({S}, {S}, {S}); IntToStr({I}); Unit({C}); If({B}, {S}, {S})""",
    ),
    "C": (
        "Const('c', CharSort()); CharVal('a'); CharVal('7')",
        "(StringVal('z') + {S})[0]; If({B}, {C}, {C})",
    ),
    "X": (
        "Re('a'); Range('0', 'b'); Full(RE); AllChar(RE); Empty(RE)",
        """Star({X}); Plus({X}); Option({X}); Union({X}, {X}, {X}); Concat({X}, {X});
        Intersect({X}, {X}); Complement({X}); Diff({X}, {X}); Loop({X}, 1, 2); Loop({X}, 2)""",
    ),
    "V": (
        "BitVec('a', 4); BitVec('b', 4); BitVecVal(0, 4); BitVecVal(9, 4); BitVecVal(1, 4)",
        """{V} + {V}; {V} - {V}; {V} * {V}; {V} / {V}; {V} % {V}; {V} & {V}; {V} | {V}; {V} ^ {V}; ~{V};
        -{V}; {V} << {V}; LShR({V}, {V}); URem({V}, {V}); Extract(5, 2, Concat({V}, {V}));
        Int2BV({I}, 4); SignExt(2, Extract(1, 0, {V})); RotateLeft({V}, {V})""",
    ),
    "A": ("Array('u', IntSort(), IntSort())", "Store({A}, {I}, {I}); K(IntSort(), IntVal(1))"),
    "T": (
        "Const('z', SetSort(IntSort())); EmptySet(IntSort())",
        "SetAdd({T}, {I}); SetDel({T}, {I}); SetIntersect({T}, {T}); SetComplement({T})",
    ),
    "L": ("Const('l', List); List.nil", "List.cons({I}, {L}); List.tail({L})"),
    "Q": ("Const('w', SeqSort(IntSort())); Empty(SeqSort(IntSort()))", "Unit({I}); {Q} + {Q}; {Q}.at({I})"),
}


def source(sort: str, depth: int, chance: random.Random) -> str:
    forms = GRAMMAR[sort][depth > 0 and chance.random() < 0.85].split(";")
    first, *rest = chance.choice(forms).strip().split("{")
    return first + "".join(f"({source(part[0], depth - 1, chance)}){part[2:]}" for part in rest)


def tree(term: z3.ExprRef) -> list[object]:
    if z3.is_quantifier(term):
        return [
            term.is_forall(),
            term.is_lambda(),
            term.var_name(0),
            term.var_sort(0).sexpr(),
            tree(term.body()),
        ]
    if z3.is_var(term):
        return [z3.get_var_index(term), term.sort().sexpr()]
    decl = term.decl()
    head = [type(term).__name__, decl.kind(), decl.name(), decl.arity(), term.sort().sexpr()]
    return head + [tree(child) for child in term.children()]


def script(formula: z3.BoolRef) -> str:
    solver = z3.Solver()
    solver.add(formula)
    return solver.sexpr()


def observe(text: str) -> dict[str, object]:
    formula, solver = eval(text, NAMES), z3.Solver()
    solver.set(timeout=2000)
    solver.add(formula)
    verdict = solver.check()
    return {
        "source": text,
        "tree": tree(formula),
        "python": str(formula),
        "smtlib": " ".join(formula.sexpr().split()),
        "verdict": str(verdict),
        "holds": verdict == z3.sat and z3.is_true(solver.model().eval(formula, model_completion=True)),
        "unsimplified": script(formula != z3.simplify(formula)),
    }


if __name__ == "__main__":
    chance = random.Random(int(sys.argv[1]))
    sources = [source("B", chance.randint(1, 3), chance) for _ in range(int(sys.argv[2]))]
    json.dump([observe(text) for text in sources], sys.stdout)
