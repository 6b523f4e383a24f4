//! The text of a model, as Ropewalk, Z3 and cvc5 print it.
//!
//! The script's own reader reads each definition, under a fresh name as the script has declared the real one. A
//! slip here cannot make a verdict of `Satisfies` wrong, since any well-sorted values will do if the formulas hold.

use base::{Map, Set};
use smtlib::{Command, Source};
use term::{Op, Sort, SymbolId, TermId, Terms};

use crate::Script;

/// Z3's functions for what `div`, `mod` and `/` give on the divisor 0.
const BY_ZERO: [(&str, Op, Sort); 3] =
    [("div0", Op::Div, Sort::Int), ("mod0", Op::Mod, Sort::Int), ("/0", Op::Divide, Sort::Real)];
/// The entries of a model that only repeat the script, or the list of elements.
const IDLE: [&str; 7] = [
    "declare-sort",
    "declare-datatype",
    "declare-datatypes",
    "define-sort",
    "define-fun-rec",
    "define-funs-rec",
    "forall",
];

/// The variables of a function, and its body.
pub type Definition = (Vec<TermId>, TermId);
/// A fault comes with its offset in the text.
type Read<T> = Result<T, (usize, String)>;

#[derive(Default)]
pub struct Model {
    /// For each symbol, and for the operators of `BY_ZERO`.
    pub definitions: Map<Op, Definition>,
    /// The constants that stand for different elements of declared sorts.
    pub elements: Vec<SymbolId>,
}

/// Cuts text into S-expressions.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> Cursor<'a> {
    /// Skips space and comments, and returns what follows.
    fn rest(&mut self) -> &'a str {
        loop {
            let rest = self.text[self.offset..].trim_ascii_start();
            self.offset = self.text.len() - rest.len();
            if !rest.starts_with(';') {
                return rest;
            }
            self.offset += rest.find(['\n', '\r']).unwrap_or(rest.len());
        }
    }

    /// It is empty at the end of the text. A doubled quote ends one literal and starts another.
    fn token(&mut self) -> &'a str {
        let rest = self.rest();
        let length = match rest.chars().next() {
            Some('(' | ')') => Some(1),
            Some(end @ ('"' | '|')) => rest[1..].find(end).map(|at| at + 2),
            _ => rest.find(|c: char| c.is_ascii_whitespace() || "()\"|;".contains(c)),
        };
        let token = &rest[..length.unwrap_or(rest.len())];
        self.offset += token.len();
        token
    }

    fn expression(&mut self) -> Read<&'a str> {
        let (rest, start, mut depth) = (self.rest(), self.offset, 0usize);
        loop {
            match self.token() {
                "(" => depth += 1,
                ")" if depth > 0 => depth -= 1,
                "" | ")" => return Err((start, "the parentheses do not match".into())),
                _ => {}
            }
            if depth == 0 {
                return Ok(&rest[..self.offset - start]);
            }
        }
    }

    /// Whether the next token is `wanted`, which is then skipped.
    fn takes(&mut self, wanted: &str) -> bool {
        let mut ahead = *self;
        (ahead.token() == wanted).then(|| *self = ahead).is_some()
    }
}

/// One `define-fun` or `declare-fun`.
struct Entry<'a> {
    offset: usize,
    text: &'a str,
    is_element: bool,
    name: &'a str,
    /// What follows the name.
    tail: Cursor<'a>,
}

fn entries(text: &str) -> Read<Vec<Entry<'_>>> {
    let (mut cursor, mut entries) = (Cursor { text, offset: 0 }, Vec::new());
    if !cursor.takes("(") {
        return Err((0, "a model starts with '('".into()));
    }
    cursor.takes("model");
    while !cursor.takes(")") {
        let text = cursor.expression()?;
        let (offset, mut tail) = (cursor.offset - text.len(), Cursor { text, offset: 0 });
        match [tail.token(), tail.token(), tail.token()] {
            ["(", head @ ("define-fun" | "declare-fun"), name] => {
                let (name, is_element) = (name.trim_matches('|'), head == "declare-fun");
                entries.push(Entry { offset, text, is_element, name, tail });
            }
            ["(", head, _] if IDLE.contains(&head) => {}
            _ => return Err((offset, "expected a define-fun".into())),
        }
    }
    if cursor.rest().is_empty() { Ok(entries) } else { Err((cursor.offset, "text follows the model".into())) }
}

fn run(script: &mut Script, command: &str) -> Result<Command, String> {
    match script.reader.next(&mut Source::of_bytes(command.as_bytes()), &mut script.terms) {
        Some(outcome) => outcome.map_err(|error| error.message),
        None => Ok(Command::Done),
    }
}

fn declare(script: &mut Script, command: &str) -> Result<SymbolId, String> {
    match run(script, command)? {
        Command::Declared(id)
            if script.terms.symbol(id).params.is_empty()
                && matches!(script.terms.symbol(id).sort, Sort::Free(_)) =>
        {
            Ok(id)
        }
        _ => Err("a model declares only the elements of declared sorts".into()),
    }
}

fn define(script: &mut Script, Entry { tail, .. }: &Entry) -> Result<Definition, String> {
    let (mut name, mut ahead) =
        (format!("model!{}", script.terms.mark().symbols + script.terms.count()), *tail);
    while script.reader.is_taken(&name) {
        name.push('!');
    }
    // Only a recursive definition shows its variables, and only a plain one may be of a language.
    let head = if ahead.takes("(") && ahead.takes(")") { "define-fun" } else { "define-fun-rec" };
    let names = script.reader.scope();
    let definition = match run(script, &format!("({head} {name} {}", &tail.text[tail.offset..]))? {
        Command::Assert(it, _) => Some((script.terms.bound_variables(it).to_vec(), script.terms.args(it)[1])),
        _ => script.reader.constant(&name).map(|body| (Vec::new(), body)),
    };
    script.reader.restore(names);
    definition.ok_or_else(|| "it is no definition".into())
}

/// A set and an array of Booleans have the same values.
fn fits(terms: &Terms, (variables, body): &Definition, params: &[Sort], sort: Sort) -> bool {
    let is_alike = |(&term, &wanted): (&TermId, &Sort)| match (terms.sort(term), wanted) {
        (Sort::Array(a), Sort::Array(b)) => (a.index(), a.element()) == (b.index(), b.element()),
        (given, _) => given == wanted,
    };
    variables.len() == params.len() && variables.iter().zip(params).chain([(body, &sort)]).all(is_alike)
}

/// The model of the symbols among `subterms`.
pub fn read(script: &mut Script, subterms: &[TermId], text: &str) -> Read<Model> {
    let (entries, mut model) = (entries(text)?, Model::default());
    let needed = Set::from_iter(subterms.iter().map(|&term| script.terms.op(term)));
    let mut symbols = Map::<Box<str>, Vec<SymbolId>>::default();
    for &op in &needed {
        let Op::Symbol(id) = op else { continue };
        symbols.entry(script.terms.symbol(id).name.clone()).or_default().push(id);
    }
    let (elements, functions): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| entry.is_element);
    for entry in elements {
        model.elements.push(declare(script, entry.text).map_err(|why| (entry.offset, why))?);
    }
    // cvc5 does not declare its elements, and writes each as `(as @name sort)`. Some are only in comments.
    let uncommented = text.replace("; rep:", "      ");
    let mut cursor = Cursor { text: &uncommented, offset: 0 };
    while !cursor.rest().is_empty() {
        if let ("as", name) = (cursor.token(), { cursor }.token())
            && name.trim_start_matches('|').starts_with('@')
            && !script.reader.is_taken(name.trim_matches('|'))
        {
            let command = format!("(declare-fun {} () {})", cursor.token(), cursor.expression()?);
            model.elements.push(declare(script, &command).map_err(|why| (cursor.offset, why))?);
        }
    }
    let (own, auxiliary): (Vec<_>, Vec<_>) =
        functions.into_iter().partition(|entry| script.reader.is_taken(entry.name));
    for entry in auxiliary {
        if let Some(&(_, op, sort)) = BY_ZERO.iter().find(|function| function.0 == entry.name) {
            let definition =
                define(script, entry).ok().filter(|it| fits(&script.terms, it, &[sort; 2], sort));
            model.definitions.extend(definition.map(|definition| (op, definition)));
        }
        // If it cannot be read, then neither can a value that uses it.
        _ = run(script, entry.text);
    }
    for entry in own {
        let fault =
            |what: &str| (entry.offset, format!("the value of {} {what}", term::display_name(entry.name)));
        for &id in symbols.get(entry.name).into_iter().flatten() {
            let definition = define(script, entry).map_err(|why| fault(&format!("cannot be read: {why}")))?;
            let symbol = script.terms.symbol(id);
            if !fits(&script.terms, &definition, &symbol.params, symbol.sort) {
                return Err(fault("has other sorts than the script declares"));
            } else if model.definitions.insert(Op::Symbol(id), definition).is_some() {
                return Err(fault("is given twice"));
            }
        }
    }
    Ok(model)
}
