"""An SMT solver for strings, regular expressions, lengths and bit-vectors, which reads like z3py.

>>> x, solver = String("x"), Solver()
>>> solver.add(x + "ab" == "ba" + x, Length(x) == 7)
>>> solver.check(), solver.model()[x].as_string()
(sat, 'bababab')
"""

from . import _native
from . import js as js
from . import libc as libc
from . import patterns as patterns
from ._arrays import *
from ._bit_vectors import *
from ._certificates import *
from ._datatypes import *
from ._errors import *
from ._integers import *
from ._kinds import *
from ._logic import *
from ._many import *
from ._model import *
from ._optimize import *
from ._parts import *
from ._predicates import *
from ._quantifiers import *
from ._reals import *
from ._recursion import *
from ._regex import *
from ._session import *
from ._sets import *
from ._solver import *
from ._sorts import *
from ._strings import *
from ._symbols import *
from ._terms import *

__version__ = _native.VERSION
