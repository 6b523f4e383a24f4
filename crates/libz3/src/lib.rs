//! The functions of `ropewalk-c-api` as a shared library. The Python module exports the same ones.

use c_api as _;
