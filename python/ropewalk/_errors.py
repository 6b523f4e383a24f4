"""The exceptions. The native module raises them by these names."""

__all__ = [
    "ArgumentError",
    "RopewalkError",
    "ScriptError",
    "StateError",
    "TermError",
    "TooLongError",
    "Z3Exception",
]


class RopewalkError(Exception):
    """The base of Ropewalk's exceptions."""


class TermError(RopewalkError, TypeError):
    """A term cannot be built or used: a wrong sort or width, an invalid pattern, or text with a mistake."""


class ArgumentError(RopewalkError, TypeError, ValueError):
    """An argument other than a term has the wrong type or value."""


class RangeError(RopewalkError, IndexError):
    """An index is past the last unknown, parameter, constructor or field."""


class FileError(RopewalkError, OSError):
    """A file cannot be read. The subclasses keep the kinds that a caller of `open` catches."""


class MissingFileError(FileError, FileNotFoundError): ...


class ForbiddenFileError(FileError, PermissionError): ...


class FolderError(FileError, IsADirectoryError): ...


class NoFolderError(FileError, NotADirectoryError): ...


class StateError(RopewalkError, RuntimeError):
    """The call does not fit the solver's state, such as asking for a model after `unsat`."""


class TooLongError(RopewalkError, ValueError):
    """A value is too long to expand without being asked to."""


class ScriptError(RopewalkError, ValueError):
    """The first command of a script that was refused. The other commands still ran, and gave `replies`."""

    def __init__(self, message: str, line: int, column: int, replies: str) -> None:
        super().__init__(message, line, column, replies)
        self.message, self.line, self.column, self.replies = message, line, column, replies

    def __str__(self) -> str:
        return f"line {self.line} column {self.column}: {self.message}"


# So that a handler written for z3py still catches.
Z3Exception = RopewalkError
