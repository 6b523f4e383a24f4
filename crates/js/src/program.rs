//! A pattern as steps for the matcher. Counted loops keep their counts, so its size is the pattern's.

use std::ops::Range;

use base::{CharSet, Dialect};

use crate::pattern::Tree;
use crate::{Assertion, Node, NodeId, Repeat};

/// Each step names the steps that follow it.
#[derive(Clone, Debug)]
pub(crate) enum Step {
    /// The end of the pattern.
    Accept,
    /// The end of a lookaround's body.
    Return,
    Char {
        class: CharSet,
        backward: bool,
        next: usize,
    },
    Backreference {
        group: usize,
        backward: bool,
        next: usize,
    },
    Assert(Assertion, usize),
    Look {
        behind: bool,
        negated: bool,
        body: usize,
        next: usize,
    },
    /// The start of an atomic group, whose body ends in a `Commit`.
    Atomic {
        body: usize,
        next: usize,
    },
    Commit(usize),
    Choice(usize, usize),
    Open(usize, usize),
    Close(usize, usize),
    Clear(Range<usize>, usize),
    /// Starts a counter at 0.
    EnterLoop(usize),
    /// Chooses between another iteration and `next`, which ends the counter.
    Loop {
        /// From this count on, an iteration is watched for reading nothing.
        watched: u32,
        min: u32,
        max: Option<u32>,
        greedy: bool,
        body: usize,
        next: usize,
    },
    /// Counts an iteration of the loop at `head`, up to `cap`. A watched one that has read nothing ends
    /// the loop at `exit`, or without one fails.
    Iterated {
        watched: u32,
        exit: Option<usize>,
        cap: u32,
        head: usize,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub steps: Vec<Step>,
    pub start: usize,
    /// The groups that a backreference names.
    pub referenced: Vec<usize>,
    /// Whether a lookbehind reads from right to left, which decides what its groups capture.
    reverses: bool,
}

impl Program {
    pub fn compile(tree: &Tree, reverses: bool) -> Self {
        let mut program = Self { steps: vec![Step::Accept], start: 0, referenced: Vec::new(), reverses };
        program.start = program.node(tree, tree.root, false, 0);
        program.referenced.sort_unstable();
        program.referenced.dedup();
        program
    }

    /// The watched iterations that have read nothing, once one more begins. Where such an iteration fails,
    /// only the innermost matters: it can end only by reading, which the outer ones then did too.
    pub fn one_more_empty(tree: &Tree, empty: u16) -> u16 {
        if tree.needs_captures() { empty + 1 } else { 1 }
    }

    fn add(&mut self, step: Step) -> usize {
        self.steps.push(step);
        self.steps.len() - 1
    }

    fn node(&mut self, tree: &Tree, node: NodeId, backward: bool, next: usize) -> usize {
        let step = match tree.nodes[node.index()] {
            Node::Class(ref class) => Step::Char { class: class.clone(), backward, next },
            Node::Assert(assertion) => Step::Assert(assertion, next),
            Node::Backreference(group) => {
                self.referenced.push(group);
                Step::Backreference { group, backward, next }
            }
            Node::Concat(ref parts) => {
                let link = |next, &part| self.node(tree, part, backward, next);
                return if backward { parts.iter().fold(next, link) } else { parts.iter().rfold(next, link) };
            }
            Node::Alternatives(ref parts) => {
                let starts: Vec<_> =
                    parts.iter().map(|&part| self.node(tree, part, backward, next)).collect();
                let choose = |rest, first| self.add(Step::Choice(first, rest));
                return starts.into_iter().rev().reduce(choose).unwrap_or(next);
            }
            Node::Group(group, body) => {
                let close = self.add(Step::Close(group, next));
                Step::Open(group, self.node(tree, body, backward, close))
            }
            Node::Atomic(body) => {
                let end = self.add(Step::Commit(next));
                Step::Atomic { body: self.node(tree, body, backward, end), next }
            }
            Node::Look { behind, negated, body } => {
                let end = self.add(Step::Return);
                Step::Look {
                    behind,
                    negated,
                    body: self.node(tree, body, behind && self.reverses, end),
                    next,
                }
            }
            Node::Repeat(Repeat { body, min, max, greedy, ref groups }) => {
                let head = self.add(Step::Return);
                let (watched, exit) = match (tree.dialect, max) {
                    (Dialect::JavaScript | Dialect::Ostrich, _) => (min, None),
                    (Dialect::Python, _) => (min, Some(next)),
                    (Dialect::Java, _) => (0, Some(next)),
                    (Dialect::Pcre | Dialect::Re2, Some(_)) => (u32::MAX, Some(next)),
                    (Dialect::Pcre | Dialect::Re2, None) => (min.saturating_sub(1), Some(next)),
                };
                let end = self.add(Step::Iterated { watched, exit, cap: max.unwrap_or(min), head });
                let mut body = self.node(tree, body, backward, end);
                if !groups.is_empty() {
                    body = self.add(Step::Clear(groups.clone(), body));
                }
                self.steps[head] = Step::Loop { watched, min, max, greedy, body, next };
                Step::EnterLoop(head)
            }
        };
        self.add(step)
    }
}
