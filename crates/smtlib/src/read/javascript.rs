//! What the JavaScript operators need from the reader: how a pattern was spelt, and warnings.

use base::{Dialect, Map};
use term::{Js, Op, TermId};

use super::Parser;
use crate::build::{Operator, ostrich};
use crate::error::{Result, fault, quoted};
use crate::lexer::{Kind, Token};
use crate::{literal, pasted};

const TWO_SPELLINGS: &str = "a name stands for a JavaScript pattern that this script spells in two ways, so its \\u \
     escapes are read as SMT-LIB's; write the pattern where it is used";
const TEMPLATE_PARAMETER: &str = "$& and the other $ forms do not expand in a replacement that is a parameter of a \
     define-fun; write the literal in the js.replace itself";

const FOREIGN_SYNTAX: &str = "a JavaScript pattern has syntax of another dialect, such as \\A, \\Z, \\p without the u \
     flag or [:alpha:], which JavaScript reads as plain characters; python.test, java.test, re2.test and pcre.test read it";
const UNDECODED: &str = "is OSTRICH's, which reads \\x41 and \\n in this script's literals as escapes; pass \
     --lang smt2.5 to do the same";

#[derive(Default)]
pub(super) struct Notes {
    /// Whether the script has written `str.extract`, which leaves some terms without a value.
    pub extracts: bool,
    /// The text of each literal with a `\u`, in case a name brings it to the place of a pattern. It is `None`
    /// for a string with several spellings. An entry may outlive its term.
    spellings: Map<TermId, Option<Box<[u8]>>>,
    warnings: Vec<&'static str>,
    /// How many of them have been taken.
    taken: usize,
}

impl Notes {
    /// Notes that a literal of this text stands for `term`, which it may have created.
    #[inline]
    pub fn spelt(&mut self, term: TermId, is_new: bool, text: &[u8]) {
        if pasted::has_unicode_escape(text) {
            if is_new || self.spellings.get(&term).is_none_or(|known| known.as_deref() != Some(text)) {
                self.spellings.insert(term, is_new.then(|| text.into()));
            }
        } else if !self.spellings.is_empty() && self.spellings.remove(&term).is_some() && !is_new {
            self.spellings.insert(term, None);
        }
    }

    fn warn(&mut self, warning: &'static str) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn take_warning(&mut self) -> Option<&'static str> {
        self.warnings.get(self.taken).copied().inspect(|_| self.taken += 1)
    }
}

/// Whether a JavaScript pattern with these flags reads `\u{...}` itself.
fn has_braces(flags: &[u32]) -> bool {
    flags.iter().any(|&flag| flag == 'u'.into() || flag == 'v'.into())
}

/// A quick test on the text that starts with an operator's name, which may be between bars.
#[inline]
pub(super) fn may_have_pattern(text: &[u8]) -> bool {
    matches!(
        text,
        [b'j' | b'|' | b'p', ..]
            | [b'o', b's', ..]
            | [b'r', b'e', b'2', ..]
            | [b'r', b'e', b'.', b'f', ..]
            | [b'r', b'e', b'.', b'c', b'h', ..]
            | [b's', b't', b'r', b'.', b'e', ..]
    )
}

/// The dialect of an operator that has a pattern, and which argument that is.
fn pattern_argument(name: &[u8]) -> Option<(Dialect, usize)> {
    let name = str::from_utf8(name).ok()?;
    let named = |name| {
        Dialect::OF_PROGRAMS.into_iter().chain([Dialect::Ostrich]).find(|dialect| dialect.name() == name)
    };
    match name.split_once('.')? {
        ("js", "test" | "search" | "split" | "match" | "exec" | "replace" | "replace_n") => {
            Some((Dialect::JavaScript, 1))
        }
        ("re", "from_ecma2020" | "from_ecma2020_flags") => Some((Dialect::JavaScript, 0)),
        ("re", "from.str") => Some((Dialect::Ostrich, 0)),
        ("re", rest) => Some((named(rest.strip_prefix("from_")?)?, 0)),
        (prefix, _) => Some((named(prefix)?, 1)),
    }
}

impl Parser<'_> {
    /// Reads the pattern among `args`, which are written at `starts`, as source text. Returns the operator
    /// that stands for the one at `name`, if another does.
    pub(super) fn read_source(
        &mut self,
        name: Token,
        args: &mut [TermId],
        starts: &[usize],
    ) -> Result<Option<Operator>> {
        let (operator, script) = (self.lexer.content(name), &self.reader.dialect);
        if operator == b"re.charrange" && script.ignored_escapes {
            return Err(fault(name.start, format!("{} {UNDECODED}", quoted(operator))));
        }
        self.reader.javascript.extracts |= operator == b"str.extract";
        let Some((dialect, at)) = pattern_argument(operator).filter(|&(_, at)| at < args.len()) else {
            return Ok(None);
        };
        let (token, flags) = (self.token_at(starts[at]), args.get(at + 1).copied().unwrap_or(TermId::EMPTY));
        args[at] = self.respell_pattern((operator, dialect), token, args[at], flags)?;
        let (Some(source), Some(flags), Dialect::JavaScript) =
            (self.terms.as_word(args[at]), self.terms.as_word(flags), dialect)
        else {
            return Ok(None);
        };
        if js::foreign_syntax(source, flags).is_some() {
            self.reader.javascript.warn(FOREIGN_SYNTAX);
        }
        let is_quoted = self.lexer.text_from(token.start).starts_with(b"'")
            && !self.reader.has_name(self.lexer.content(token));
        Ok(Operator::named(b"re.from_ostrich").filter(|_| is_quoted && at == 0 && !has_braces(flags)))
    }

    /// OSTRICH's literal between single quotes, which has no escapes. `token` is no name, and starts with a quote.
    pub(super) fn single_quoted(&mut self, token: Token) -> Result<TermId> {
        let rest = self.lexer.text_from(token.start + 1);
        let end =
            rest.iter().position(|&byte| matches!(byte, b'\'' | b'\n')).filter(|&end| rest[end] == b'\'');
        let text = end.and_then(|end| str::from_utf8(&rest[..end]).ok());
        let Some(text) = text.filter(|text| text.chars().all(|char| u32::from(char) <= base::MAX_CHAR))
        else {
            return Err(self.unknown_symbol(token));
        };
        self.lexer.offset = token.start + text.len() + 2;
        Ok(self.terms.string(base::chars(text)))
    }

    /// `term`, which is false if it is an atom about an extraction that has no value.
    #[cold]
    pub(super) fn where_defined(&mut self, term: TermId) -> Result<TermId> {
        ostrich::where_defined(self.terms, term, &self.pace)
            .map_err(|misuse| fault(self.lexer.offset - 1, misuse.message))
    }

    /// The literal `pattern`, which is written at `token`, with the escapes that are JavaScript's left in it.
    fn respell_pattern(
        &mut self,
        (operator, dialect): (&[u8], Dialect),
        token: Token,
        pattern: TermId,
        flags: TermId,
    ) -> Result<TermId> {
        let (escapes, notes) = (self.reader.dialect.escapes, &mut self.reader.javascript);
        let (Some(word), Some(flags)) = (self.terms.as_word(pattern), self.terms.as_word(flags)) else {
            return Ok(pattern);
        };
        let text = match (token.kind, notes.spellings.get(&pattern)) {
            (Kind::Literal, _) => self.lexer.content(token),
            (_, Some(Some(text))) => text,
            (_, Some(None)) => {
                notes.warn(TWO_SPELLINGS);
                return Ok(pattern);
            }
            (_, None) => return Ok(pattern),
        };
        let mut decoded = Vec::new();
        if literal::decode(text, escapes, &mut decoded).is_err() || decoded != **word {
            return Ok(pattern);
        }
        let source = pasted::read(text, escapes, dialect == Dialect::JavaScript && has_braces(flags));
        source.doubt.filter(|_| dialect == Dialect::JavaScript).inspect(|doubt| notes.warn(doubt));
        if source.chars == decoded {
            return Ok(pattern);
        }
        match js::Pattern::parse_in(dialect, &source.chars, flags) {
            Err(error) if !error.in_flags => {
                let inside =
                    source.offsets.get(error.offset).map_or(token.end - 1, |at| token.start + 1 + at);
                let at = if token.kind == Kind::Literal { inside } else { token.start };
                Err(fault(at, format!("{} has an invalid pattern: {}", quoted(operator), error.message)))
            }
            _ => Ok(self.terms.string(source.chars)),
        }
    }

    /// Warns if the terms from `first` on, which a definition has just given, replace by a template verbatim.
    pub(super) fn check_templates(&mut self, first: usize) {
        for term in (first..self.terms.count()).map(TermId::new) {
            if let Op::Js(Js::Replace { expand: false } | Js::ReplaceN { expand: false }, id) =
                self.terms.op(term)
                && let Some(text) = self.terms.as_word(self.terms.args(term)[1])
                && text.iter().any(|&code| code == '$'.into() || code == '\\'.into())
                && let term::Pattern { source, flags, dialect } = self.terms.pattern(id)
                && js::Pattern::parse_in(*dialect, source, flags)
                    .is_ok_and(|pattern| pattern.template(text) != [js::Piece::Text(text.to_vec())])
            {
                self.reader.javascript.warn(TEMPLATE_PARAMETER);
            }
        }
    }
}
