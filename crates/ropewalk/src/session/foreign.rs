//! The options of Z3 and cvc5 that Ropewalk does not have. Names are spelled with `-`, never `_`.

/// Options that change what a formula means, each with the values under which it means what it does here.
const SEMANTIC: [(&str, &[&str]); 9] = [
    ("encoding", &["unicode"]),
    ("rewriter.hi-div0", &["true"]),
    ("smt.arith.ignore-int", &["false"]),
    ("smt.arith.solver", &["2", "6"]),
    ("smt.bv.enable-int2bv", &["true"]),
    ("smt.seq.max-len", &["4294967295"]),
    ("smt.string-solver", &["seq", "auto", "z3str3", "noodler"]),
    ("solve-int-as-bv", &["0"]),
    ("strings-alpha-card", &["196608"]),
];

/// Options that clients commonly pass, and that only steer another solver's search or its layout of text.
pub(crate) const IDLE: &str = "verbosity verbose diagnostic-output-channel auto-config \
    smtlib2-compliant print-warning warning model-validate well-sorted-check type-check \
    strings-fmf nl-cov check-models full-saturate-quant stats-internal \
    model.compact model.completion model.inline-def model.partial model.v2 \
    pp.bv-literals pp.decimal pp.max-depth pp.min-alias-size parallel.enable \
    sat.core.minimize sat.phase sat.threads \
    smt.arith.nl smt.arith.random-initial-value smt.auto-config smt.case-split smt.core.minimize \
    smt.delay-units smt.ematching smt.mbqi smt.phase-selection smt.qi.eager-threshold \
    smt.relevancy smt.threads";

/// Z3 has hundreds of options in these modules, and each release has others.
const MODULES: [&str; 7] = ["opt.", "smt.", "sat.", "pp.", "model.", "rewriter.", "parallel."];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Foreign {
    /// Ignoring it changes no verdict.
    Idle,
    /// It asks for something other than what Ropewalk does.
    Contrary,
    /// It is in one of Z3's modules, and so most likely tunes Z3.
    Tuning,
    Unknown,
}

pub(crate) fn classify(name: &str, value: &str) -> Foreign {
    if let Some((_, usual)) = SEMANTIC.iter().find(|option| option.0 == name) {
        return if usual.contains(&value) { Foreign::Idle } else { Foreign::Contrary };
    }
    if IDLE.split_whitespace().any(|idle| idle == name) {
        return Foreign::Idle;
    }
    if MODULES.iter().any(|module| name.starts_with(module)) { Foreign::Tuning } else { Foreign::Unknown }
}
