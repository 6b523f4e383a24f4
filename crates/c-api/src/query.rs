//! What stands behind a `Z3_solver` or a `Z3_optimize`.
//!
//! Invariant: the solver holds the assertions that have a meaning. While any other is in scope, it is not asked.

use base::Set;
use ropewalk::{Bool, Limits, Model, Objective, Optimum, Parser, Reason, Solver, Sort, Term, Verdict};

use crate::adopt::Adopter;
use crate::assignment::Assignment;
use crate::ast::{Ast, Gap};
use crate::context::{Context, Object, lock};
use crate::error::{Code, Error, Result, expected, not_offered};
use crate::ffi::Callback;
use crate::options::{GLOBAL, Options};
use crate::signals::{self, Watch};
use crate::{print, script};

/// Z3 has no sort of sets but for these.
const PRELUDE: &str = "(define-sort FiniteSet (T) (Set T)) (define-sort Set (T) (Array T Bool))";

#[derive(Default)]
pub struct Query {
    solver: Solver,
    pub options: Options,
    pub assertions: Vec<Ast>,
    /// The constants that name assertions in a core.
    labels: Vec<Ast>,
    /// The term of each of the solver's objectives.
    objectives: Vec<Ast>,
    gap: Option<Gap>,
    scopes: Vec<Scope>,
    /// It outlasts later assertions and scopes, as in Z3.
    answer: Answer,
    parser: Option<Parser>,
    /// A model to fill after `sat`, and whom to tell.
    pub listener: Option<(Object<Assignment>, Callback)>,
}

#[derive(Clone)]
struct Scope {
    assertions: usize,
    labels: usize,
    objectives: usize,
    gap: Option<Gap>,
}

#[derive(Default)]
enum Answer {
    #[default]
    None,
    Sat(Model, Vec<Optimum>),
    /// The labels and the assumptions.
    Unsat(Vec<Ast>),
    Unknown(String),
}

pub fn new_parser() -> Parser {
    let mut parser = Parser::default();
    parser.read(PRELUDE.as_bytes(), &Limits::new()).expect("the prelude is valid");
    parser
}

pub fn parser_error(error: ropewalk::Error) -> Error {
    Code::Parser.says(format!("(error \"{error}\")"))
}

fn formula(ast: &Ast) -> Result<std::result::Result<Bool, Gap>> {
    if ast.sort != Sort::Bool {
        return Err(Code::Sort
            .says(format!("expected a formula, not a term of sort {}", crate::sort::display(ast.sort))));
    }
    Ok(match &ast.meaning {
        Ok(term) => Ok(term.clone().try_into()?),
        Err(gap) => Err(gap),
    })
}

impl Context {
    /// The parameters of the process, then those of this context, and then `own`.
    pub fn options_under(&self, own: &Options) -> Options {
        own.over(&lock(&self.options)).over(&lock(&GLOBAL))
    }
}

impl Query {
    pub fn with_options(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    pub fn assert(&mut self, ast: Ast) -> Result<()> {
        match formula(&ast)? {
            Ok(formula) => self.solver.assert(formula)?,
            Err(gap) => self.gap = Some(gap),
        }
        self.assertions.push(ast);
        Ok(())
    }

    pub fn assert_and_track(&mut self, c: &Context, ast: &Ast, label: Ast) -> Result<()> {
        if label.declared().is_none() || !label.args.is_empty() {
            return Err(expected("a Boolean constant as the label"));
        }
        self.assert(c.binary("=>", &label, ast)?)?;
        self.solver.assert_tracked(formula(&label)?.map_err(not_offered)?)?;
        self.labels.push(label);
        Ok(())
    }

    /// Returns its place among the optima.
    pub fn add_objective(&mut self, ast: Ast, objective: impl FnOnce(Term) -> Objective) -> Result<u32> {
        let term = ast.meaning.clone().map_err(|gap| Code::Exception.says(gap))?;
        let place = self.solver.add_objective(objective(term))?;
        self.objectives.push(ast);
        Ok(place as u32)
    }

    pub fn objectives(&self) -> impl Iterator<Item = (&Ast, &Objective)> {
        self.objectives.iter().zip(self.solver.objectives())
    }

    /// Adds a script's assertions and, if it `optimises`, its objectives.
    pub fn read(&mut self, c: &Context, text: &[u8], optimises: bool) -> Result<()> {
        let script =
            self.parser.get_or_insert_with(new_parser).read(text, &Limits::new()).map_err(parser_error)?;
        let mut adopter = Adopter::default();
        for (term, label) in script.assertions.iter().zip(&script.labels) {
            let formula = adopter.adopt(c, term)?;
            match label {
                Some(name) => {
                    self.assert_and_track(c, &formula, c.constant(name.as_str().into(), Sort::Bool)?)?
                }
                None => self.assert(formula)?,
            }
        }
        for objective in script.objectives.into_iter().filter(|_| optimises) {
            self.add_objective(adopter.adopt(c, objective.term())?, |_| objective)?;
        }
        Ok(())
    }

    pub fn depth(&self) -> usize {
        self.scopes.len()
    }

    fn extent(&self) -> Scope {
        Scope {
            assertions: self.assertions.len(),
            labels: self.labels.len(),
            objectives: self.objectives.len(),
            gap: self.gap,
        }
    }

    pub fn push(&mut self) -> Result<()> {
        self.solver.push()?;
        self.scopes.push(self.extent());
        Ok(())
    }

    pub fn pop(&mut self, count: usize) -> Result<()> {
        let refusal =
            || Code::OutOfBounds.says(format!("cannot pop {count} of {} open scopes", self.depth()));
        let depth = self.depth().checked_sub(count).ok_or_else(refusal)?;
        for scope in self.scopes.drain(depth..).rev() {
            self.solver.pop()?;
            self.assertions.truncate(scope.assertions);
            self.labels.truncate(scope.labels);
            self.objectives.truncate(scope.objectives);
            self.gap = scope.gap;
        }
        Ok(())
    }

    /// A copy in another context, or in the same.
    pub fn translate(&self, target: &Context) -> Result<Self> {
        let all = |asts: &[Ast]| target.translate_all(asts);
        let (assertions, labels, objectives) =
            (all(&self.assertions)?, all(&self.labels)?, all(&self.objectives)?);
        let (solver, scopes) = (self.solver.clone(), self.scopes.clone());
        Ok(Self {
            solver,
            assertions,
            labels,
            objectives,
            gap: self.gap,
            scopes,
            ..Self::with_options(self.options.clone())
        })
    }

    /// Runs `work` within the limits, and says whether Ctrl-C was pressed.
    fn limited<T>(
        &mut self,
        c: &Context,
        options: &Options,
        work: impl FnOnce(&mut Solver) -> T,
    ) -> (T, bool) {
        c.interrupt.clear();
        self.solver.set_limits(options.limits().interrupt(&c.interrupt).poll(signals::poll));
        let _watch = (options.get("ctrl_c") == Some("true")).then(Watch::start);
        (work(&mut self.solver), signals::poll())
    }

    /// Returns a `Z3_lbool`.
    pub fn check(&mut self, c: &Context, assumptions: Vec<Ast>) -> Result<i32> {
        let (options, formulas) =
            (c.options_under(&self.options), assumptions.iter().map(formula).collect::<Result<Vec<_>>>()?);
        self.answer = Answer::None;
        self.answer = match (
            &options.refusal,
            self.gap,
            formulas.into_iter().collect::<std::result::Result<Vec<_>, _>>(),
        ) {
            (Some(refusal), ..) => Answer::Unknown(refusal.clone()),
            (_, Some(gap), _) | (.., Err(gap)) => Answer::Unknown(gap.into()),
            (.., Ok(formulas)) => self.decide(c, &options, formulas, assumptions)?,
        };
        Ok(match self.answer {
            Answer::Sat(..) => 1,
            Answer::Unsat(_) => -1,
            _ => 0,
        })
    }

    fn decide(
        &mut self,
        c: &Context,
        options: &Options,
        formulas: Vec<Bool>,
        assumptions: Vec<Ast>,
    ) -> Result<Answer> {
        self.solver.set_seed(options.number("model_seed"));
        self.solver.set_independent_objectives(options.get("priority") == Some("box"));
        self.solver.set_shortest_model(options.get("shortest_model") == Some("true"));
        let (verdict, by_keyboard) = self.limited(c, options, |solver| solver.check_assuming(formulas));
        Ok(match verdict? {
            // The signal was taken from the program, so it must show.
            _ if by_keyboard => Answer::Unknown("interrupted from keyboard".into()),
            Verdict::Sat => Answer::Sat(self.solver.model()?, self.solver.optima()?),
            Verdict::Unsat => Answer::Unsat([&self.labels[..], &assumptions].concat()),
            Verdict::Unknown(Reason::Effort) => Answer::Unknown("max. resource limit exceeded".into()),
            Verdict::Unknown(Reason::Memory) => Answer::Unknown("out of memory".into()),
            Verdict::Unknown(reason) => Answer::Unknown(reason.to_string()),
        })
    }

    pub fn model(&self) -> Result<(&Model, &[Optimum])> {
        match &self.answer {
            Answer::Sat(model, optima) => Ok((model, optima)),
            _ => Err(Code::InvalidUsage.says("there is no current model")),
        }
    }

    /// Once the assertions have changed it is no longer made small, and is all that was assumed.
    pub fn core(&mut self, c: &Context) -> Result<Vec<Ast>> {
        let Answer::Unsat(members) = &self.answer else { return Ok(Vec::new()) };
        let mut members = members.clone();
        if let (Ok(core), _) = self.limited(c, &c.options_under(&self.options), Solver::core) {
            let mut needed = core.iter().map(Bool::term).collect::<std::result::Result<Set<_>, _>>()?;
            members.retain(|member| member.meaning.as_ref().is_ok_and(|term| needed.remove(term)));
            self.answer = Answer::Unsat(members.clone());
        }
        Ok(members)
    }

    pub fn reason(&self) -> &str {
        match &self.answer {
            Answer::Unknown(reason) => reason,
            Answer::None => "unknown",
            _ => "",
        }
    }

    pub fn statistics(&self) -> Vec<(String, u64)> {
        self.solver.statistics()
    }

    pub fn script(&self, c: &Context) -> Result<String> {
        let declarations = c.declarations(&[&self.assertions[..], &self.objectives].concat())?;
        let objectives =
            self.objectives().map(|(ast, objective)| format!("{}\n", objective.command(print::text(ast))));
        Ok(declarations + &script::assertions(&self.assertions) + &String::from_iter(objectives))
    }
}
