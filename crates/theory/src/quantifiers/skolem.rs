//! The constants that stand for the variables of a false `forall`.

use std::collections::BTreeMap;

use base::{Budget, Stop};
use normal::{Builder, Lemma};
use term::{Op, TermId};

use super::{Bindings, rewrite, rules};

/// The variables of each such formula, with their constants.
#[derive(Default)]
pub struct Skolems(BTreeMap<TermId, Bindings>);

impl Skolems {
    pub fn groups(&self) -> impl Iterator<Item = &Bindings> {
        self.0.values()
    }

    pub(super) fn constants(&self) -> impl Iterator<Item = TermId> {
        self.groups().flatten().map(|binding| binding.1)
    }
}

/// If `forall` is false, so is its body at its constants.
pub fn skolemize(build: &mut Builder, forall: TermId, budget: &Budget) -> Result<Lemma, Stop> {
    if !build.cache::<Skolems>().0.contains_key(&forall) {
        let mut bindings = Vec::new();
        for variable in build.terms.bound_variables(forall).to_vec() {
            let (name, sort) = (format!("@{}", build.terms.display(variable)), build.declared_sort(variable));
            let symbol = build.terms.declare(&name, &[], sort);
            bindings.push((variable, build.apply(Op::Symbol(symbol), &[])));
        }
        build.cache::<Skolems>().0.insert(forall, bindings);
    }
    let bindings = build.cache::<Skolems>().0[&forall].clone();
    let body = rewrite::instance(build, forall, &bindings, budget)?;
    Ok(Lemma::new(rules::Skolemize, [build.not(forall)], build.not(body)))
}
