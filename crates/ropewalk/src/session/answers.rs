//! The commands that ask for a verdict, a model, values or a core.

use std::fmt::{self, Write};

use base::{Map, Set};
use smtlib::Spelled;
use term::{Op, Sort, Syntax, TermId, Terms, display_name};

use super::draft::{Draft, Drafter};
use super::printer::Printer;
use super::{Reply, Session};
use crate::context::{Answer, Optimum, Shown, Watch, catch_panic};

impl Session {
    pub(super) fn with_drafter<T>(&self, work: impl FnOnce(Drafter<'_>) -> T) -> T {
        let is_taken = |name: &str| self.reader.is_taken(name);
        let is_overloaded = |name: &str| self.reader.is_overloaded(name);
        work(Drafter {
            draft: Draft::default(),
            watch: Watch::new(&self.context.settings, &self.context.account),
            syntax: Syntax {
                is_taken: &is_taken,
                is_overloaded: &is_overloaded,
                c_escapes: self.reader.has_c_escapes(),
            },
            longest_literal: self.options.longest_literal,
            stop: None,
        })
    }

    fn draft(&self, print: impl FnOnce(&mut Printer<'_>) -> fmt::Result) -> Result<Reply, String> {
        self.with_drafter(|out| {
            let mut printer = Printer { terms: &self.context.terms, out };
            // Only a limit makes a draft fail.
            match catch_panic(|| print(&mut printer))?.err().and(printer.out.stop) {
                Some(stop) => Err(format!("cannot print the reply: {stop}")),
                None => Ok(Reply::Draft(printer.out.draft)),
            }
        })
    }

    pub(super) fn check(
        &mut self,
        assumptions: Vec<Spelled>,
        review: &mut dyn FnMut(&mut Self),
    ) -> Result<Reply, String> {
        let formulas: Vec<TermId> = assumptions.iter().map(|assumption| assumption.term).collect();
        self.assumptions = assumptions;
        self.queries += 1;
        self.context.check(&formulas);
        review(self);
        match self.context.answer() {
            Some(Answer::Sat(_)) if self.options.dump_models => self.get_model("sat\n"),
            answer => Ok(Reply::Text(answer.map_or("unknown", Answer::verdict).into())),
        }
    }

    pub(super) fn get_model(&mut self, heading: &str) -> Result<Reply, String> {
        self.context.model()?;
        let mut languages = Map::default();
        for symbol in self.context.declared().to_vec() {
            if self.context.terms.symbol(symbol).sort == Sort::RegLan {
                let constant = self.context.terms.app(Op::Symbol(symbol), &[]);
                languages.insert(symbol, self.context.language(constant)?);
            }
        }
        let model = self.context.model()?;
        self.draft(|printer| {
            printer.out.write_str(heading)?;
            printer.model(model, self.context.declared(), &languages)
        })
    }

    pub(super) fn get_value(&mut self, asked: &[Spelled]) -> Result<Reply, String> {
        let function = |terms: &Terms, term| match (terms.op(term), terms.args(term)) {
            (Op::Symbol(symbol), []) if !terms.symbol(symbol).params.is_empty() => Some(symbol),
            _ => None,
        };
        let plain = asked
            .iter()
            .map(|spelled| spelled.term)
            .filter(|&term| function(&self.context.terms, term).is_none());
        let (values, model) = (self.context.shown(&plain.collect::<Vec<_>>())?, self.context.model()?);
        let mut values = values.iter();
        self.draft(|printer| {
            printer.list(asked, |printer, spelled| {
                write!(printer.out, "({} ", spelled.text)?;
                match function(printer.terms, spelled.term) {
                    Some(symbol) => printer.lambda(model, symbol)?,
                    None => values.next().map_or(Ok(()), |value| printer.shown(value))?,
                }
                printer.out.write_char(')')
            })
        })
    }

    pub(super) fn show(&self, shown: &[Shown]) -> Result<Reply, String> {
        self.draft(|printer| shown.iter().try_for_each(|shown| printer.shown(shown)))
    }

    /// In Z3's layout.
    pub(super) fn get_objectives(&mut self) -> Result<Reply, String> {
        let (optima, syntax) = (self.context.optima()?, Syntax::STANDARD);
        let line = |(name, optimum)| match optimum {
            Optimum::Reached(value) if *value.denominator() == 1 => {
                format!(" ({name} {})\n", syntax.int(value.numerator()))
            }
            Optimum::Reached(value) => format!(" ({name} {})\n", syntax.real(&value)),
            Optimum::UnboundedAbove => format!(" ({name} oo)\n"),
            Optimum::UnboundedBelow => format!(" ({name} (* (- 1) oo))\n"),
        };
        Ok(Reply::Text(format!("(objectives\n{})", String::from_iter(optima.into_iter().map(line)))))
    }

    /// After `sat`, writes up to `count` models that differ from the last and from one another, which stays the
    /// answer. Returns why there may be more, if they ran out for any other reason than that there are none.
    #[cfg(feature = "cli")]
    pub(crate) fn write_other_models(
        &mut self,
        count: u64,
        out: &mut dyn std::io::Write,
    ) -> std::io::Result<Option<String>> {
        let assumptions = Vec::from_iter(self.assumptions.iter().map(|assumption| assumption.term));
        let first = match self.context.begin_detour() {
            Ok(first) => first,
            Err(why) => return Ok(Some(why)),
        };
        let (constants, mut gap) = (self.context.constants(), None);
        for _ in 0..count {
            let reply =
                self.context.block_values(&constants).and_then(|()| match self.context.check(&assumptions) {
                    Answer::Sat(_) => self.get_model(""),
                    Answer::Unsat(_) => Ok(Reply::Success),
                    Answer::Unknown(reason) => Err(reason.clone()),
                });
            let Ok(Reply::Draft(draft)) = reply else {
                gap = reply.err();
                break;
            };
            self.with_drafter(|drafter| drafter.send(&draft, out))?;
        }
        self.context.end_detour(first);
        out.flush().map(|()| gap)
    }

    pub(super) fn get_assignment(&mut self) -> Result<Reply, String> {
        let formulas = self.reader.labels().filter(|&(_, term)| self.context.terms.sort(term) == Sort::Bool);
        let named = formulas.map(|(name, term)| Spelled { term, text: display_name(&name).to_string() });
        self.get_value(&named.collect::<Vec<_>>())
    }

    pub(super) fn get_assertions(&self) -> Result<Reply, String> {
        self.draft(|printer| {
            printer.list(
                self.context
                    .assertions()
                    .iter()
                    .filter(|assertion| !self.context.is_definition(assertion.formula)),
                |printer, assertion| printer.term(assertion.formula),
            )
        })
    }

    /// As in Z3, the core has the assumptions too, unless the script has said that it asks for them apart.
    pub(super) fn get_unsat_core(&mut self) -> Result<Reply, String> {
        let mut core = self.context.core()?;
        if !self.options.cores && self.assumptions.is_empty() {
            return Err("there is no core: set :produce-unsat-cores before the named assertions".into());
        }
        let mut members = Vec::new();
        for assertion in self.context.assertions() {
            if let Some(name) = &assertion.tracked_as
                && core.remove(&assertion.formula)
            {
                members.push(display_name(name).to_string());
            }
        }
        if !self.options.unsat_assumptions {
            members.extend(self.assumptions_in(&mut core));
        }
        Ok(list(&members))
    }

    pub(super) fn get_unsat_assumptions(&mut self) -> Result<Reply, String> {
        let mut core = self.context.core()?;
        Ok(list(&self.assumptions_in(&mut core)))
    }

    fn assumptions_in(&self, core: &mut Set<TermId>) -> Vec<String> {
        let members = self.assumptions.iter().filter(|assumption| core.remove(&assumption.term));
        members.map(|assumption| assumption.text.clone()).collect()
    }
}

fn list(items: &[String]) -> Reply {
    Reply::Text(format!("({})", items.join(" ")))
}
