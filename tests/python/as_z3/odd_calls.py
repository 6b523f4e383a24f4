"""Calls every function that takes a context with random handles and numbers. None may crash or panic.

odd_calls.py SEED ROUNDS
"""

import collections
import ctypes
import random
import sys

import z3
from z3 import z3core, z3types

# Every number may be the length of an array.
LONGEST = 3
TERMS = (z3types.Ast, z3types.Sort, z3types.FuncDecl, z3types.Pattern)
TEXTS = [None, b"", b"x", b"1", b"-2/3", b"smt", b"simplify", b"timeout", b"\xff\\u{", b"(assert true)"]
LEFT_OUT = ("_ref", "Z3_del_", "Z3_set_error", "Z3_update_param_value")

chance, context = random.Random(int(sys.argv[1])), z3.Context()
pools = collections.defaultdict(list)
calls = {
    name: function.__defaults__[0].f
    for name, function in vars(z3core).items()
    if name.startswith("Z3_") and getattr(function, "__defaults__", None)
}


def handle_of(kind, number):
    return kind.from_buffer_copy(ctypes.c_void_p(number))


def argument(kind):
    if kind is z3types.ContextObj:
        return context.ref()
    if kind is ctypes.c_char_p:
        return chance.choice(TEXTS)
    if issubclass(kind, ctypes._Pointer):
        return (kind._type_ * LONGEST)(*(argument(kind._type_) for _ in range(LONGEST)))
    if issubclass(kind, ctypes._CFuncPtr):
        return kind()
    if issubclass(kind, ctypes.c_void_p):
        pool = pools[kind if chance.random() < 0.95 else chance.choice(TERMS)]
        return handle_of(kind, chance.choice(pool) if pool else None)
    return chance.randint(-1 if kind in (ctypes.c_int, ctypes.c_longlong) else 0, LONGEST)


def keep(handle):
    """Objects of all kinds are counted alike."""
    hold = calls["Z3_inc_ref" if isinstance(handle, TERMS) else "Z3_solver_inc_ref"]
    if not isinstance(handle, z3types.Symbol):
        hold(context.ref(), handle_of(hold.argtypes[1], handle.value))
    if handle.value not in pools[type(handle)]:
        pools[type(handle)].append(handle.value)


z3.set_param("warning", False, "rlimit", 100_000)
succeeded = set()
for _ in range(int(sys.argv[2])):
    for name, call in calls.items():
        if call.argtypes[:1] != [z3types.ContextObj] or any(part in name for part in LEFT_OUT):
            continue
        args = [argument(kind) for kind in call.argtypes]
        if name == "Z3_mk_lstring":
            args[1] = min(args[1], len(args[2] or b""))
        result, code = call(*args), z3.Z3_get_error_code(context.ref())
        assert code != z3.Z3_INTERNAL_FATAL, name
        if code == z3.Z3_OK:
            succeeded.add(name)
            if isinstance(result, ctypes.c_void_p) and result.value:
                keep(result)
print(len(succeeded))
