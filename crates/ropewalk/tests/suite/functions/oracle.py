"""Answers lines of [expression, arguments] with the C library, as oracle.js does with Node.js."""

import ctypes
import json
import sys
from ctypes import addressof, byref, c_long, c_void_p, create_string_buffer, string_at

# The bytes that really stand behind a buffer, and a mark for those that a call has not written.
ROOM = 256
CANARY = b"\xff"

libc, bsd = ctypes.CDLL("libc.so.6"), ctypes.CDLL("libbsd.so.0")
libc.strtol.restype = c_long
libc.memchr.restype = libc.strtok.restype = c_void_p


def memory(content):
    return create_string_buffer(content, ROOM)


def written(function, content, *args):
    buffer = memory(content.ljust(ROOM - 1, CANARY))
    function(buffer, *args)
    return buffer.raw.split(CANARY)[0]


def sign(number):
    return (number > 0) - (number < 0)


def memchr(content, char, size):
    buffer = memory(content)
    found = libc.memchr(buffer, (char + b"\0")[0], size)
    return found - addressof(buffer) if found else -1


def strtok(content, delimiters):
    buffer = memory(content)
    token = libc.strtok(buffer, delimiters)
    return string_at(token) if token else b""


def strtol_end(content, base):
    buffer, end = memory(content), c_void_p()
    libc.strtol(buffer, byref(end), base)
    return end.value - addressof(buffer)


def printed(*args):
    buffer = memory(b"")
    length = libc.snprintf(buffer, ROOM, *(c_long(arg) if isinstance(arg, int) else arg for arg in args))
    return buffer.raw[:length]


for line in sys.stdin:
    expression, args = json.loads(line)
    values = dict(
        zip("abc", (bytes(arg) if isinstance(arg, list) else int(arg) for arg in args), strict=False)
    )
    result = eval(expression, globals() | values)
    print(json.dumps(list(result) if isinstance(result, bytes) else str(result)))
