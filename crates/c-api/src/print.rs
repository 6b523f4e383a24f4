//! Terms as SMT-LIB text, in Z3's spelling.
//!
//! Invariants: a term is one line, and no name that is made up captures another. A large part that recurs is named
//! by a `let`: at the top if it has no variable, and else inside its binder.

use std::fmt::Write;

use base::{Map, Set};
use ropewalk::{Sort, Text, Value};
use term::display_name;

use crate::ast::{Ast, Binder, Binding, Head, subterms};
use crate::names;
use crate::op::{Decl, Op, field};
use crate::sort;
use crate::symbol::Symbol;

/// A part of more nodes than this is named if it recurs.
const LARGEST_REPEATED: usize = 10;
/// A longer string is not written out, as it may be a short description of gigabytes.
pub const LONGEST_STRING: usize = 1 << 28;

/// The characters of `text`, of which `plain` are written as one byte, and the rest as escapes.
pub fn escaped(text: &Text, plain: impl Fn(u8) -> bool) -> Vec<u8> {
    let (mut codes, mut bytes) = (text.code_points().peekable(), Vec::new());
    while let Some(code) = codes.next() {
        match u8::try_from(code) {
            Ok(byte) if plain(byte) && (byte != b'\\' || codes.peek() != Some(&b'u'.into())) => {
                bytes.push(byte)
            }
            _ => bytes.extend(format!("\\u{{{code:x}}}").bytes()),
        }
    }
    bytes
}

pub fn is_printable(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte)
}

enum Step<'a> {
    Term(&'a Ast),
    /// The term itself, though it has a name.
    Definition(&'a Ast),
    Text(String),
    Mark(&'static str),
    /// From here on the term has this name.
    Name(&'a Ast, String),
    /// The names that were given inside the innermost binder end.
    Forget,
    /// The innermost binder, of this many variables, ends.
    Leave(usize),
}

struct Printer<'a> {
    steps: Vec<Step<'a>>,
    /// The names of the variables, innermost last.
    variables: Vec<String>,
    closed: Map<u32, String>,
    /// For each binder, the names of terms with variables.
    open: Vec<Map<u32, String>>,
    /// How often each part is an argument.
    uses: Map<u32, usize>,
    taken: Set<String>,
    made_up: usize,
}

pub fn text(ast: &Ast) -> String {
    match &ast.head {
        Head::Sort(sort) => sort::display(*sort).to_string(),
        Head::Decl(decl) => declaration(decl),
        _ => body(ast, 0).1,
    }
}

pub fn declaration(decl: &Decl) -> String {
    let domain = Vec::from_iter(decl.domain.iter().map(|&sort| sort::display(sort).to_string())).join(" ");
    format!("(declare-fun {} ({domain}) {})", decl.identity().0.quoted(), sort::display(decl.range))
}

/// Names for the first `count` variables, and the term over those.
pub fn body(root: &Ast, count: usize) -> (Vec<String>, String) {
    let all = subterms([root], |_| true);
    let symbol = |ast: &&Ast| match ast.op()? {
        Op::Function(declared) => Some(declared.symbol.text().to_string()),
        Op::Construct(constructor) => Some(Symbol::from(constructor.name()).text().to_string()),
        _ => None,
    };
    let taken = all.iter().filter_map(symbol).chain(["true".into(), "false".into()]).collect();
    let mut printer = Printer {
        steps: Vec::new(),
        variables: Vec::new(),
        closed: Map::default(),
        open: vec![Map::default()],
        uses: uses(&all),
        taken,
        made_up: 0,
    };
    let names = Vec::from_iter((0..count).map(|at| printer.fresh(&format!("x!{at}"))));
    printer.variables.extend(names.iter().rev().cloned());
    let mut named = shared(&all, |ast| ast.reach == 0);
    named.extend(shared_inside(root));
    printer.with_lets(root, named);
    (names, printer.run())
}

fn uses(parents: &[&Ast]) -> Map<u32, usize> {
    let mut uses = Map::default();
    parents.iter().flat_map(|ast| &ast.args).for_each(|arg| *uses.entry(arg.id).or_default() += 1);
    uses
}

/// Those of `order` that `may_be_named`, recur and are large.
fn shared<'a>(order: &[&'a Ast], may_be_named: impl Fn(&Ast) -> bool) -> Vec<&'a Ast> {
    let (uses, mut sizes) = (uses(order), Map::<u32, usize>::default());
    let is_named = |ast: &&Ast| {
        let size =
            ast.args.iter().fold(1_usize, |size, arg| size.saturating_add(*sizes.get(&arg.id).unwrap_or(&1)));
        let is_named = size > LARGEST_REPEATED
            && uses.get(&ast.id) > Some(&1)
            && may_be_named(ast)
            && ast.name() != "pattern";
        sizes.insert(ast.id, if is_named { 1 } else { size });
        is_named
    };
    order.iter().copied().filter(is_named).collect()
}

fn shared_inside(body: &Ast) -> Vec<&Ast> {
    shared(&subterms([body], |ast| ast.reach > 0 && ast.binder().is_none()), |ast| ast.reach > 0)
}

impl<'a> Printer<'a> {
    fn fresh(&mut self, wanted: &str) -> String {
        let mut name = wanted.replace('|', "!");
        while !self.taken.insert(name.clone()) {
            self.made_up += 1;
            name = format!("{}!{}", wanted.replace('|', "!"), self.made_up);
        }
        name
    }

    fn name_of(&self, ast: &Ast) -> Option<&String> {
        if ast.reach == 0 { self.closed.get(&ast.id) } else { self.open.last()?.get(&ast.id) }
    }

    fn with_lets(&mut self, root: &'a Ast, named: Vec<&'a Ast>) {
        let mut steps = Vec::new();
        for &ast in &named {
            self.made_up += 1;
            let name = self.fresh(&format!("a!{}", self.made_up));
            steps.extend([
                Step::Text(format!("(let (({name} ")),
                Step::Definition(ast),
                Step::Mark(")) "),
                Step::Name(ast, name),
            ]);
        }
        steps.extend([Step::Term(root), Step::Text(")".repeat(named.len()))]);
        self.steps.extend(steps.into_iter().rev());
    }

    fn run(&mut self) -> String {
        let mut out = String::new();
        while let Some(step) = self.steps.pop() {
            match step {
                Step::Text(text) => out += &text,
                Step::Mark(text) => out += text,
                Step::Name(ast, name) if ast.reach == 0 => _ = self.closed.insert(ast.id, name),
                Step::Name(ast, name) => _ = self.open.last_mut().map(|names| names.insert(ast.id, name)),
                Step::Forget => _ = self.open.last_mut().map(Map::clear),
                Step::Leave(count) => {
                    self.open.pop();
                    for name in self.variables.split_off(self.variables.len() - count) {
                        self.taken.remove(&name);
                    }
                }
                Step::Term(ast) if let Some(name) = self.name_of(ast) => out += name,
                Step::Term(ast) | Step::Definition(ast) => match &ast.head {
                    Head::App(op) => self.application(ast, op, &mut out),
                    Head::Binder(binder) => self.binder(ast, binder, &mut out),
                    &Head::Variable(index, _) => match self.variables.iter().nth_back(index as usize) {
                        Some(name) => _ = write!(out, "{}", display_name(name)),
                        None => _ = write!(out, "(:var {index})"),
                    },
                    Head::Sort(_) | Head::Decl(_) => unreachable!("a term holds only terms"),
                },
            }
        }
        out
    }

    fn application(&mut self, ast: &'a Ast, op: &Op, out: &mut String) {
        if ast.args.is_empty() {
            return *out += &head(ast, op);
        } else if ast.name() == "as" {
            return self.steps.push(Step::Term(&ast.args[0]));
        }
        let (is_pattern, is_associative) = (ast.name() == "pattern", names::is_associative(ast.name()));
        *out += "(";
        self.steps.push(Step::Mark(")"));
        let mut pending = Vec::from_iter(&ast.args);
        while let Some(arg) = pending.pop() {
            if is_associative && arg.name() == ast.name() && !arg.args.is_empty() && self.uses[&arg.id] == 1 {
                pending.extend(&arg.args);
            } else {
                self.steps.extend([Step::Term(arg), Step::Mark(" ")]);
            }
        }
        if is_pattern { _ = self.steps.pop() } else { *out += &head(ast, op) }
    }

    fn binder(&mut self, ast: &'a Ast, binder: &Binder, out: &mut String) {
        let mut variables = Vec::new();
        for (symbol, sort) in &binder.variables {
            let name = self.fresh(symbol.text());
            variables.push(format!("({} {})", display_name(&name), sort::display(*sort)));
            self.variables.push(name);
        }
        let word = match binder.binding {
            Binding::Forall => "forall",
            Binding::Exists => "exists",
            Binding::Lambda => "lambda",
        };
        let mut notes = Vec::new();
        for (at, term) in ast.args[1..].iter().enumerate() {
            notes.extend([
                Step::Mark(if at < binder.patterns { " :pattern " } else { " :no-pattern " }),
                Step::Term(term),
            ]);
        }
        notes.extend((binder.weight != 1).then(|| Step::Text(format!(" :weight {}", binder.weight))));
        for (key, name) in
            ["qid", "skolemid"].iter().zip(&binder.names).filter(|(_, name)| !name.text().is_empty())
        {
            notes.push(Step::Text(format!(" :{key} {}", name.quoted())));
        }
        _ = write!(out, "({word} ({}) {}", variables.join(" "), if notes.is_empty() { "" } else { "(! " });
        self.open.push(Map::default());
        self.steps
            .extend([Step::Leave(variables.len()), Step::Mark(if notes.is_empty() { ")" } else { "))" })]);
        self.steps.extend(notes.into_iter().rev().chain([Step::Forget]));
        self.with_lets(&ast.args[0], shared_inside(&ast.args[0]));
    }
}

/// What an application starts with.
fn head(ast: &Ast, op: &Op) -> String {
    let quoted = |name: &str| Symbol::from(name).quoted().to_string();
    match op {
        Op::Literal(term) => match term.as_value() {
            Some(Value::Str(text)) if text.len() <= LONGEST_STRING.into() => {
                format!("\"{}\"", String::from_utf8_lossy(&escaped(text, is_printable)).replace('"', "\"\""))
            }
            Some(Value::Element(..)) => Decl::of(op, &[], ast.sort).identity().0.quoted().to_string(),
            _ => term.to_string(),
        },
        Op::Float(float) => float.to_string(),
        Op::Named(name, indices) => {
            let sorts: Vec<Sort> = ast.args.iter().take(2).map(|arg| arg.sort).collect();
            let (name, _) = names::spelling(name, &sorts);
            let indices = String::from_iter(indices.iter().map(|index| format!(" {index}")));
            if indices.is_empty() { name.into() } else { format!("(_ {name}{indices})") }
        }
        Op::Typed(name, sort) => format!("(as {name} {})", sort::display(*sort)),
        Op::Function(declared) => declared.symbol.quoted().to_string(),
        Op::Construct(constructor) if !sort::view(ast.sort).parts().is_empty() => {
            format!("(as {} {})", quoted(constructor.name()), sort::display(ast.sort))
        }
        Op::Construct(constructor) => quoted(constructor.name()),
        Op::Test(constructor) => format!("(_ is {})", quoted(constructor.name())),
        Op::Select(constructor, at) => quoted(field(*constructor, *at).0),
        Op::Update(constructor, at) => format!("(_ update-field {})", quoted(field(*constructor, *at).0)),
    }
}
