//! Z3 and cvc5 as oracles, where they are installed.
//!
//! A peer is never believed. It is asked for a model of what the solver refuted, which the evaluator then
//! checks, and for the truth of a problem's assertions once a solution has made them ground.

use std::io::{self, Write};
use std::process::{Command, Stdio};

use base::Budget;
use eval::Evaluator;
use term::{Model, Op, TermId};

use crate::problem::{EVALUATION_TICKS, holds, interpret, literal, subterms, unknowns};
use crate::{Problem, reply, script};

/// What a peer prints after each answer.
const SEPARATOR: &str = "end-of-query";

pub struct Peer {
    pub name: &'static str,
    /// Half a second for a query, and two minutes for a batch in case that is ignored.
    args: &'static [&'static str],
    lacks: &'static [Op],
}

static PEERS: [Peer; 2] = [
    Peer {
        name: "z3",
        args: &["-in", "-t:500", "-T:120", "-memory:1000"],
        lacks: &[Op::Update, Op::Reverse, Op::ToLower, Op::ToUpper, Op::IndexOfRe],
    },
    Peer {
        name: "cvc5",
        args: &["--lang=smt2", "-q", "--incremental", "--strings-exp", "--tlimit-per=500", "--tlimit=120000"],
        lacks: &[Op::LastIndexOf],
    },
];

/// What a peer makes of a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    Agrees,
    NoAnswer,
    /// It found a model of a problem that had no known solution, and the evaluator accepts it.
    Solved,
    /// It and the evaluator differ on the truth of the assertions under one model. Either may be wrong.
    Disputes,
}

impl Peer {
    /// The peers that are on the path.
    pub fn installed() -> Vec<&'static Self> {
        PEERS.iter().filter(|peer| Command::new(peer.name).arg("--version").output().is_ok()).collect()
    }

    /// Asks one process about all the problems. A model that it finds becomes the problem's solution.
    pub fn review(&self, problems: &mut [&mut Problem]) -> io::Result<Vec<Finding>> {
        let queries: Vec<String> =
            problems.iter_mut().map(|problem| self.query(problem).unwrap_or_default()).collect();
        let mut replies = Vec::new();
        // A peer may end at an error, and then a new process goes on with the next query.
        while replies.len() < queries.len() {
            let output = self.run(&queries[replies.len()..])?.replace(&format!("\"{SEPARATOR}\""), SEPARATOR);
            replies.extend(output.split(SEPARATOR).map(str::to_owned));
        }
        Ok(problems.iter_mut().zip(replies).map(|(problem, reply)| finding(problem, reply.trim())).collect())
    }

    fn run(&self, queries: &[String]) -> io::Result<String> {
        let mut text = String::from("(set-option :produce-models true)\n(set-logic ALL)\n");
        text.extend(
            queries.iter().map(|query| format!("(push 1)\n{query}(pop 1)\n(echo \"{SEPARATOR}\")\n")),
        );
        let mut command = Command::new(self.name);
        let mut child = command
            .args(self.args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let mut input = child.stdin.take().expect("the input is piped");
        let output = std::thread::scope(|scope| {
            // The write fails if the peer ends early, which its output shows.
            scope.spawn(move || input.write_all(text.as_bytes()));
            child.wait_with_output()
        })?;
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// A query to which the answer should be `unsat`, if the peer can read it.
    fn query(&self, problem: &mut Problem) -> Option<String> {
        let is_foreign =
            |op| matches!(op, Op::Js(..) | Op::ReEcma(_) | Op::Repeat) || self.lacks.contains(&op);
        if subterms(&problem.terms, &problem.assertions)
            .into_iter()
            .any(|term| is_foreign(problem.terms.op(term)))
        {
            return None;
        }
        let unknowns = unknowns(&problem.terms, &problem.assertions);
        let Problem { terms, assertions, solution, .. } = problem;
        let Some(model) = solution else {
            let wanted = script::list(terms, &[&unknowns[..], &[TermId::TRUE]].concat());
            return Some(
                script::assertions(terms, assertions) + &format!("(check-sat)\n(get-value ({wanted}))\n"),
            );
        };
        let mut formulas = Vec::new();
        for unknown in unknowns {
            let value =
                Evaluator::new(terms, model, &Budget::of_ticks(EVALUATION_TICKS)).value(unknown).ok()?;
            let value = literal(terms, &value)?;
            let mut pin = terms.app(Op::Eq, &[unknown, value]);
            if let Op::Div | Op::Mod = terms.op(unknown) {
                let is_defined = terms.app(Op::Distinct, &[terms.args(unknown)[1], TermId::ZERO]);
                pin = terms.app(Op::Or, &[is_defined, pin]);
            }
            formulas.push(pin);
        }
        let all = terms.app(Op::And, &[&assertions[..], &[TermId::TRUE]].concat());
        formulas.push(terms.app(Op::Not, &[all]));
        Some(script::assertions(terms, &formulas) + "(check-sat)\n")
    }
}

fn finding(problem: &mut Problem, reply: &str) -> Finding {
    match reply.split_once('\n').unwrap_or((reply, "")) {
        ("unsat", _) => Finding::Agrees,
        ("sat", _) if problem.solution.is_some() => Finding::Disputes,
        ("sat", values) => {
            let unknowns = unknowns(&problem.terms, &problem.assertions);
            let sorts = unknowns.iter().map(|&unknown| problem.terms.sort(unknown));
            let Some(values) = reply::values(values, sorts) else { return Finding::NoAnswer };
            let mut model = Model::default();
            for (unknown, value) in unknowns.into_iter().zip(values) {
                interpret(&problem.terms, &mut model, unknown, value);
            }
            problem.solution = holds(&problem.terms, &model, &problem.assertions).then_some(model);
            if problem.solution.is_some() { Finding::Solved } else { Finding::Disputes }
        }
        _ => Finding::NoAnswer,
    }
}
