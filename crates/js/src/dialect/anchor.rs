//! Anchors and word boundaries, spelled with the tree's assertions and lookarounds.

use base::{CharSet, Dialect};

use super::{Parsed, Parser, error, named, others, set, unmodelled};
use crate::scan::Scan;
use crate::utf16::code_units;
use crate::{Assertion, Node, NodeId, Repeat};

const LF: u32 = 0xA;
const CR: u32 = 0xD;
const AHEAD: bool = false;
const BEHIND: bool = true;

impl Parser<'_> {
    /// The characters that end a line.
    pub(super) fn line_ends(&self) -> CharSet {
        if self.has_crlf() {
            set(&[(LF, LF), (CR, CR), (0x85, 0x85), (0x2028, 0x2029)])
        } else {
            CharSet::single(LF)
        }
    }

    fn has_crlf(&self) -> bool {
        self.dialect == Dialect::Java && !self.mode.unix_lines
    }

    pub(super) fn anchor(&mut self) -> Parsed<Option<NodeId>> {
        let (start, dialect, mode) = (self.at, self.dialect, self.mode);
        let Some(syntax) =
            ["^", "$", r"\A", r"\Z", r"\z", r"\b", r"\B"].into_iter().find(|syntax| self.eat(syntax))
        else {
            return Ok(None);
        };
        Ok(Some(match (syntax, dialect) {
            ("^", _) if mode.multiline => self.line_start(),
            ("$", _) if mode.multiline => {
                let parts = vec![self.not_next_to(AHEAD, others(&self.line_ends())), self.outside_crlf()];
                self.add(Node::Concat(parts))
            }
            ("^" | r"\A", _) => self.add(Node::Assert(Assertion::Start)),
            (r"\z", Dialect::Python) => return error(start, "Python writes the end of the text as \\Z"),
            (r"\Z", Dialect::Re2) => return error(start, "RE2 writes the end of the text as \\z"),
            (r"\z", _) | (r"\Z", Dialect::Python) | ("$", Dialect::Re2) => {
                self.add(Node::Assert(Assertion::End))
            }
            ("$", _) if mode.strict_end => self.add(Node::Assert(Assertion::End)),
            ("$" | r"\Z", _) => self.before_last_line_end(),
            (_, Dialect::Java) if self.sees("{g") => return unmodelled(start, "a boundary of graphemes"),
            (_, Dialect::Java) => self.java_boundary(syntax == r"\B"),
            (r"\B", Dialect::Python) => {
                // Up to version 3.13 it does not match the empty subject.
                let edges = [Assertion::Start, Assertion::End].map(|edge| self.add(Node::Assert(edge)));
                let empty = self.add(Node::Concat(edges.into()));
                let parts = vec![self.look(AHEAD, true, empty), self.boundary(true)];
                self.add(Node::Concat(parts))
            }
            _ => self.boundary(syntax == r"\B"),
        }))
    }

    fn look(&mut self, behind: bool, negated: bool, body: NodeId) -> NodeId {
        self.add(Node::Look { behind, negated, body })
    }

    fn next_to(&mut self, behind: bool, class: CharSet) -> NodeId {
        let body = self.add(Node::Class(class));
        self.look(behind, false, body)
    }

    fn not_next_to(&mut self, behind: bool, class: CharSet) -> NodeId {
        let body = self.add(Node::Class(class));
        self.look(behind, true, body)
    }

    /// Not between the two characters of a line end.
    fn outside_crlf(&mut self) -> NodeId {
        if !self.has_crlf() {
            return self.add(Node::Concat(Vec::new()));
        }
        let parts =
            vec![self.next_to(BEHIND, CharSet::single(CR)), self.add(Node::Class(CharSet::single(LF)))];
        let inside = self.add(Node::Concat(parts));
        self.look(AHEAD, true, inside)
    }

    fn line_start(&mut self) -> NodeId {
        let mut parts = vec![self.not_next_to(BEHIND, others(&self.line_ends())), self.outside_crlf()];
        // No line starts at the end of the subject, though in PCRE the empty subject has one.
        if matches!(self.dialect, Dialect::Java | Dialect::Pcre) {
            let mut ways = vec![self.next_to(AHEAD, others(&CharSet::empty()))];
            if self.dialect == Dialect::Pcre {
                ways.push(self.add(Node::Assert(Assertion::Start)));
            }
            parts.push(self.one_of(ways));
        }
        self.add(Node::Concat(parts))
    }

    /// At the end, or before a line end that is.
    fn before_last_line_end(&mut self) -> NodeId {
        let mut ways = vec![self.add(Node::Concat(Vec::new())), self.add(Node::Class(self.line_ends()))];
        if self.has_crlf() {
            ways.push(self.crlf());
        }
        let parts = vec![self.outside_crlf(), self.one_of(ways), self.add(Node::Assert(Assertion::End))];
        let rest = self.add(Node::Concat(parts));
        self.look(AHEAD, false, rest)
    }

    pub(super) fn crlf(&mut self) -> NodeId {
        let parts = [CR, LF].map(|code| self.add(Node::Class(CharSet::single(code))));
        self.add(Node::Concat(parts.into()))
    }

    /// The tree has one class of word characters, so the boundaries of any other are spelled out.
    fn boundary(&mut self, negated: bool) -> NodeId {
        let word = self.word();
        if self.tree.word.is_empty() || self.tree.word == word {
            self.tree.word = word;
            return self.add(Node::Assert(if negated {
                Assertion::NotWordBoundary
            } else {
                Assertion::WordBoundary
            }));
        }
        self.sides_differ(negated, |parser, _| parser.add(Node::Class(word.clone())))
    }

    /// Up to JDK 18, every letter and digit is part of a word, and so is a mark that follows one.
    fn java_boundary(&mut self, negated: bool) -> NodeId {
        let (base, mark) = (named::categories(&["L", "Nd"]), named::categories(&["Mn"]));
        let word =
            if self.mode.unicode_classes { self.word() } else { base.union(&CharSet::single('_'.into())) };
        self.sides_differ(negated, |parser, behind| {
            let [base, earlier] =
                [&base, &mark].map(|class| parser.add(Node::Class(class.intersect(&code_units()))));
            let marks = Repeat { body: earlier, min: behind.into(), max: None, greedy: true, groups: 0..0 };
            let parts = vec![base, parser.add(Node::Repeat(marks))];
            let mut marked = parser.add(Node::Concat(parts));
            if !behind {
                let parts = vec![parser.look(BEHIND, false, marked), parser.add(Node::Class(mark.clone()))];
                marked = parser.add(Node::Concat(parts));
            }
            let ways = vec![parser.add(Node::Class(word.clone())), marked];
            parser.one_of(ways)
        })
    }

    /// Just one side matches its `word`, or with `negated` both or neither.
    fn sides_differ(&mut self, negated: bool, word: impl Fn(&mut Self, bool) -> NodeId) -> NodeId {
        let ways = [false, true].map(|is_word| {
            let sides = [(BEHIND, is_word), (AHEAD, is_word == negated)].map(|(behind, is_word)| {
                let body = word(self, behind);
                self.look(behind, !is_word, body)
            });
            self.add(Node::Concat(sides.into()))
        });
        self.one_of(ways.into())
    }
}
