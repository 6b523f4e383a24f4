//! The one table of switches, which the command line, the docs and the fuzzer all read.

/// A technique that can be turned on or off. No switch changes what a verdict means.
pub struct Switch {
    pub name: &'static str,
    pub help: &'static str,
    pub field: fn(&mut Options) -> &mut bool,
}

macro_rules! switches {
    ($($field:ident $name:literal = $default:literal, $help:literal;)*) => {
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Options {
            $(#[doc = $help] pub $field: bool,)*
            /// Unless it is 0, the choices that are free are made at random.
            pub seed: u64,
        }

        impl Default for Options {
            fn default() -> Self {
                Self { $($field: $default,)* seed: 0 }
            }
        }

        pub const SWITCHES: &[Switch] =
            &[$(Switch { name: $name, help: $help, field: |options| &mut options.$field },)*];
    };
}

switches! {
    shortest_model "shortest-model" = false, "Find a model whose strings have the least total length";
    preprocess "preprocess" = true, "Solve for variables and drop unconstrained terms before the search";
    arrangements "arrangements" = true, "Learn from the arrangement that the lengths pick, not just those lengths";
    overlaps "overlaps" = true, "Reason about equations in which a variable overlaps itself";
    binary_search "binary-search" = true, "Double and bisect the bound on lengths instead of counting up";
    local_search "local-search" = true, "Edit candidates at random where operators keep having wrong values";
    trace "trace" = false, "Print each inference to standard error";
}
