//! The names of rewrites and inferences.

use std::fmt;

/// Each rule is stated where it is applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rule(pub &'static str);

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

/// Declares the module `rules`, with a constant for each name and `ALL` for the list of them.
#[macro_export]
macro_rules! rules {
    ($($rule:ident)*) => {
        #[allow(non_upper_case_globals)]
        pub mod rules {
            $(pub const $rule: $crate::Rule = $crate::Rule(stringify!($rule));)*
            pub const ALL: &[$crate::Rule] = &[$($rule,)*];
        }
    };
}
