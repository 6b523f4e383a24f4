//! What a refused command leaves behind: whether an assertion may be missing, and which names are unusable.
//!
//! The text may be malformed in any way, so it is read as a flat list of tokens. Where that leaves doubt,
//! the assertion counts as lost and the name as unusable, since either can only withhold an answer.

use super::commands::COMMANDS;
use super::sorts::SortMeaning;
use super::{Meaning, Reader};
use crate::build::Operator;
use crate::framer::Framer;
use crate::lexer::{Kind, Lexer};
use crate::spelling::nearest;

/// How the names of commands start that only ask, declare or set, in SMT-LIB and in other solvers.
const ASSERT_NOTHING: &str = "check- declare- define- get- set- apply dbg- display eval help labels \
    query reset simplify find-synth";

/// Without one of these commands, a model may not be one that the script asks for.
const SHAPE_MODELS: [&str; 6] =
    ["assert", "assert-soft", "block-model", "block-model-values", "maximize", "minimize"];

/// A symbol or a keyword of the command.
#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a [u8],
    /// The open parentheses around it.
    depth: usize,
    /// Whether it comes right after one.
    is_head: bool,
    /// How many lists directly inside the command have ended before it.
    lists_before: usize,
}

fn words(text: &[u8], escaped_quotes: bool) -> impl Iterator<Item = Word<'_>> + Clone {
    let (mut lexer, mut depth, mut lists_before) = (Lexer::new(text, escaped_quotes), 0usize, 0);
    std::iter::from_fn(move || {
        let mut is_head = false;
        loop {
            let token = match lexer.token() {
                Ok(token) => token,
                Err(fault) => {
                    lexer.offset = fault.offset + 1;
                    continue;
                }
            };
            match token.kind {
                Kind::End => return None,
                Kind::Word | Kind::Quoted => {
                    return Some(Word { text: lexer.content(token), depth, is_head, lists_before });
                }
                Kind::Open => depth += 1,
                Kind::Close => {
                    depth = depth.saturating_sub(1);
                    lists_before += usize::from(depth == 1);
                }
                Kind::Literal => {}
            }
            is_head = token.kind == Kind::Open;
        }
    })
}

fn may_assert(command: &[u8]) -> bool {
    if ASSERT_NOTHING.split_whitespace().any(|start| command.starts_with(start.as_bytes())) {
        return false;
    }
    nearest(command, COMMANDS.split(' ').map(str::as_bytes))
        .is_none_or(|meant| SHAPE_MODELS.contains(&meant.as_str()))
}

impl Reader {
    /// Makes unusable the names that `text` would have given. Returns whether it may have asserted something.
    pub(super) fn note_refusal(&mut self, text: &[u8], escaped_quotes: bool) -> bool {
        let mut rest = words(text, escaped_quotes);
        let Some(command) = rest.next().filter(|word| word.is_head).map(|word| word.text) else {
            return text.trim_ascii() != b")";
        };
        if command == b"assert" && !text.contains(&b':') {
            // Without a label it gives no name, and it may be long.
            return true;
        }
        // A missing parenthesis or quote makes a command swallow the next ones.
        let is_closed = Framer::default().length(text, escaped_quotes).is_some();
        let mut lost = may_assert(command) || !is_closed && text.windows(6).any(|word| word == b"assert");
        let (mut recursive, mut after_named) = (base::Set::default(), false);
        let is_naming = command.starts_with(b"declare-") || command.starts_with(b"define-");
        let is_datatype = is_naming && command.windows(8).any(|bytes| bytes == b"datatype");
        for (index, word) in rest.enumerate() {
            let is_first = is_naming && index == 0 && word.depth == 1;
            let is_listed = is_naming && word.is_head && word.depth == 3;
            lost |= word.is_head && word.text == b"assert";
            // A recursive definition asserts its equation, which need not have a solution.
            lost |= recursive.contains(word.text);
            if is_first && (is_datatype || command.ends_with(b"-sort"))
                || is_listed && command.ends_with(b"datatypes")
            {
                self.refuse_sort(word.text);
            } else if is_first || is_listed && word.lists_before == 0 && command == b"define-funs-rec" {
                self.refuse_symbol(word.text);
                recursive.extend(command.ends_with(b"-rec").then_some(word.text));
            } else if is_datatype || after_named && Operator::named(word.text).is_some() {
                self.refuse_symbol(word.text);
            }
            after_named = word.text == b":named";
        }
        lost
    }

    /// A name that the script has already keeps its meaning.
    fn refuse_symbol(&mut self, name: &[u8]) {
        // Out of memory, only the names that would otherwise mean something else are worth keeping.
        if !self.has_name(name) && (!self.is_full || Operator::named(name).is_some()) {
            self.symbols.bind(name, Meaning::Refused);
        }
    }

    fn refuse_sort(&mut self, name: &[u8]) {
        if self.sorts.get(name).is_none() {
            self.sorts.bind(name, SortMeaning::REFUSED);
        }
    }
}
