//! The operations on patterns in the dialects other than JavaScript.

use base::Dialect::{Java, Ostrich, Pcre, Python, Re2};
use term::Js;

use super::Kind::{Int as I, Str as S};
use super::javascript::{language, operation, replacement};
use super::{operators, ostrich, spelled};

operators! {
    "python.test" => spelled(&[S, S, S], |terms, _, args| operation(terms, Python, Js::Test, args)),
    "python.search" => spelled(&[S, S, S], |terms, _, args| operation(terms, Python, Js::Search, args)),
    "python.exec" => spelled(&[S, S, S], |terms, _, args| operation(terms, Python, Js::Exec, args)),
    "python.replace" => spelled(&[S, S, S, S], |terms, _, args| replacement(terms, Python, args)),
    "python.replace_n" => spelled(&[S, S, S, S, I], |terms, _, args| replacement(terms, Python, args)),
    "re.from_python" => spelled(&[S, S], |terms, _, args| language(terms, Python, args)).optional_after(1),

    "java.test" => spelled(&[S, S, S], |terms, _, args| operation(terms, Java, Js::Test, args)),
    "java.search" => spelled(&[S, S, S], |terms, _, args| operation(terms, Java, Js::Search, args)),
    "java.exec" => spelled(&[S, S, S], |terms, _, args| operation(terms, Java, Js::Exec, args)),
    "java.replace" => spelled(&[S, S, S, S], |terms, _, args| replacement(terms, Java, args)),
    "java.replace_n" => spelled(&[S, S, S, S, I], |terms, _, args| replacement(terms, Java, args)),
    "re.from_java" => spelled(&[S, S], |terms, _, args| language(terms, Java, args)).optional_after(1),

    "re2.test" => spelled(&[S, S, S], |terms, _, args| operation(terms, Re2, Js::Test, args)),
    "re2.search" => spelled(&[S, S, S], |terms, _, args| operation(terms, Re2, Js::Search, args)),
    "re2.exec" => spelled(&[S, S, S], |terms, _, args| operation(terms, Re2, Js::Exec, args)),
    "re2.replace" => spelled(&[S, S, S, S], |terms, _, args| replacement(terms, Re2, args)),
    "re2.replace_n" => spelled(&[S, S, S, S, I], |terms, _, args| replacement(terms, Re2, args)),
    "re.from_re2" => spelled(&[S, S], |terms, _, args| language(terms, Re2, args)).optional_after(1),

    "pcre.test" => spelled(&[S, S, S], |terms, _, args| operation(terms, Pcre, Js::Test, args)),
    "pcre.search" => spelled(&[S, S, S], |terms, _, args| operation(terms, Pcre, Js::Search, args)),
    "pcre.exec" => spelled(&[S, S, S], |terms, _, args| operation(terms, Pcre, Js::Exec, args)),
    "pcre.replace" => spelled(&[S, S, S, S], |terms, _, args| replacement(terms, Pcre, args)),
    "pcre.replace_n" => spelled(&[S, S, S, S, I], |terms, _, args| replacement(terms, Pcre, args)),
    "re.from_pcre" => spelled(&[S, S], |terms, _, args| language(terms, Pcre, args)).optional_after(1),

    "ostrich.test" => spelled(&[S, S, S], |terms, _, args| operation(terms, Ostrich, Js::Test, args)),
    "ostrich.search" => spelled(&[S, S, S], |terms, _, args| operation(terms, Ostrich, Js::Search, args)),
    "ostrich.exec" => spelled(&[S, S, S], |terms, _, args| operation(terms, Ostrich, Js::Exec, args)),
    "ostrich.replace" => spelled(&[S, S, S, S], |terms, _, args| replacement(terms, Ostrich, args)),
    "ostrich.replace_n" => spelled(&[S, S, S, S, I], |terms, _, args| replacement(terms, Ostrich, args)),
    "re.from_ostrich" => spelled(&[S, S], ostrich::pattern).optional_after(1),
}
