//! Z3 and cvc5 as oracles, where they are installed.
//!
//! A peer is never believed. It is asked for a model of what the solver refuted, which the evaluator then
//! checks, and for the truth of a problem's assertions once a solution has made them ground.

use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs};

use term::{Model, Op, TermId};

use crate::dialect::Dialect;
use crate::literal::pins;
use crate::problem::{holds, interpret, unknowns};
use crate::{Problem, reply, script};

/// What a peer prints after each answer.
const SEPARATOR: &str = "end-of-query";
/// A peer that prints nothing for this long has ignored its time limit, and is ended.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Peer {
    pub name: &'static str,
    /// Commands that allow scopes, limit each query to half a second, and keep `let` out of values.
    options: &'static str,
    dialect: Dialect,
}

static PEERS: [Peer; 2] = [
    Peer {
        name: "z3",
        options: "(set-option :timeout 500) (set-option :pp.min_alias_size 1000000) (set-option :pp.max_depth 1000)",
        dialect: Dialect::Z3,
    },
    Peer {
        name: "cvc5",
        options: "(set-option :incremental true) (set-option :strings-exp true) (set-option :tlimit-per 500) \
            (set-option :arrays-exp true) (set-option :dag-thresh 0)",
        dialect: Dialect::Cvc5,
    },
];

/// What a peer makes of a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    Agrees,
    /// It lacks an operator or a sort, and is not asked.
    Skipped,
    NoAnswer,
    /// It claims a model of a problem that has no known solution, in a form that cannot be read.
    Claims,
    /// It found a model of a problem that had no known solution, and the evaluator accepts it.
    Solved,
    /// It and the evaluator differ on the truth of the assertions under one model. Either may be wrong.
    Disputes,
}

impl Peer {
    /// The peers that are on the path.
    pub fn installed() -> Vec<&'static Self> {
        let path = env::var_os("PATH").unwrap_or_default();
        let is_installed =
            |peer: &&Self| env::split_paths(&path).any(|folder| folder.join(peer.name).is_file());
        PEERS.iter().filter(is_installed).collect()
    }

    /// Asks one process about all the problems. A model that it finds becomes the problem's solution.
    pub fn review(&self, problems: &mut [&mut Problem]) -> io::Result<Vec<Finding>> {
        let asked: Vec<Option<String>> = problems.iter_mut().map(|problem| self.query(problem)).collect();
        let queries: Vec<&str> = asked.iter().flatten().map(String::as_str).collect();
        let mut replies = Vec::new();
        // A peer may end at an error, and then a new process goes on with the next query.
        while replies.len() < queries.len() {
            let output = self.run(&queries[replies.len()..])?.replace(&format!("\"{SEPARATOR}\""), SEPARATOR);
            replies.extend(output.split(SEPARATOR).map(str::to_owned));
        }
        let mut replies = replies.iter();
        let findings = problems.iter_mut().zip(&asked).map(|(problem, query)| {
            query
                .as_ref()
                .and_then(|_| replies.next())
                .map_or(Finding::Skipped, |reply| finding(problem, reply.trim()))
        });
        Ok(findings.collect())
    }

    /// Each query has a scope of its own, which costs a peer far less than a `reset` does.
    fn run(&self, queries: &[&str]) -> io::Result<String> {
        let mut text = format!("(set-option :produce-models true) {} (set-logic ALL)\n", self.options);
        text.extend(
            queries.iter().map(|query| format!("(push 1)\n{query}(pop 1)\n(echo \"{SEPARATOR}\")\n")),
        );
        let file = env::temp_dir().join(format!("ropewalk-fuzz-{}.smt2", std::process::id()));
        fs::write(&file, text)?;
        let mut child =
            Command::new(self.name).arg(&file).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let lines = BufReader::new(child.stdout.take().expect("the output is piped")).lines();
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line + "\n")));
        let output = std::iter::from_fn(|| receiver.recv_timeout(PATIENCE).ok()).collect();
        child.kill()?;
        child.wait()?;
        fs::remove_file(&file)?;
        Ok(output)
    }

    /// A query to which the answer should be `unsat`, if the peer can read it.
    fn query(&self, problem: &mut Problem) -> Option<String> {
        let Problem { terms, assertions, solution, .. } = problem;
        let Some(model) = solution else {
            let all = [&assertions[..], &unknowns(terms, assertions), &[TermId::TRUE]].concat();
            let all = self.dialect.respell(terms, &all)?;
            let (formulas, wanted) = all.split_at(assertions.len());
            let wanted = script::list(terms, wanted);
            return Some(
                script::assertions(terms, formulas) + &format!("(check-sat)\n(get-value ({wanted}))\n"),
            );
        };
        let mut formulas: Vec<TermId> = pins(terms, model, assertions).into_iter().collect::<Option<_>>()?;
        let all = terms.app(Op::And, &[&assertions[..], &[TermId::TRUE]].concat());
        formulas.push(terms.app(Op::Not, &[all]));
        let formulas = self.dialect.respell(terms, &formulas)?;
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
            let Some(values) = reply::values(values, sorts) else { return Finding::Claims };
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
