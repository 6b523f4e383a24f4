//! Terms and sorts as SMT-LIB text.
//!
//! Invariants: the text is one line, its size is linear in the term's graph, and unless it holds a
//! solver-only operator it reads back as a term with the same meaning.

use std::fmt::{self, Display, Formatter, Write};

use base::{Int, Map, Set};

use crate::{Js, Op, PostOrder, Sort, Syntax, TermId, Terms, display_bits, display_name};

/// The free function that gives `seq.nth` its value out of range. No script can spell a bar.
pub const OUT_OF_RANGE: &str = "seq.nth|";

/// A shared term of more nodes than this is named by a `let`. Smaller ones read better in place.
const LARGEST_REPEATED: usize = 24;

enum Step {
    Term(TermId),
    Text(&'static str),
    Operator(&'static str),
    /// The pattern and the flags of a JavaScript operation.
    Pattern(crate::PatternId),
    /// The start of the `let` for a shared term, and the term itself.
    Let(TermId),
    /// Whether the name of a shared term, or a variable, is in scope from here on.
    Scope(TermId, bool),
}

impl Terms {
    pub fn display(&self, term: TermId) -> impl Display {
        self.display_in(Syntax::STANDARD, term)
    }

    pub fn display_in(&self, syntax: Syntax<'_>, term: TermId) -> impl Display {
        self.display_sharing(syntax, term, LARGEST_REPEATED)
    }

    /// Calls some of its free variables by these names, which no symbol has.
    pub fn display_with(&self, syntax: Syntax<'_>, term: TermId, names: Map<TermId, String>) -> impl Display {
        fmt::from_fn(move |f| self.printer(syntax, term, LARGEST_REPEATED, names.clone()).write_term(f, term))
    }

    /// Names each shared term of more than `largest_repeated` nodes by a `let`.
    pub fn display_sharing(&self, syntax: Syntax<'_>, term: TermId, largest_repeated: usize) -> impl Display {
        fmt::from_fn(move |f| {
            self.printer(syntax, term, largest_repeated, Map::default()).write_term(f, term)
        })
    }

    /// The string and the index, if `term` is what `seq.nth` on a string stands for.
    pub fn as_character_at(&self, term: TermId) -> Option<&[TermId]> {
        let (Op::Ite, &[_, inside, outside]) = (self.op(term), self.args(term)) else { return None };
        let first = |term: TermId, op: Op| (self.op(term) == op).then(|| self.args(term)[0]);
        let Op::Symbol(free) = self.op(first(first(outside, Op::FromCode)?, Op::Mod)?) else { return None };
        (self.op(inside) == Op::At && &*self.symbol(free).name == OUT_OF_RANGE).then(|| self.args(inside))
    }

    fn written_args(&self, term: TermId) -> &[TermId] {
        self.as_character_at(term).unwrap_or_else(|| self.args(term))
    }

    fn printer<'a>(
        &'a self,
        syntax: Syntax<'a>,
        root: TermId,
        largest_repeated: usize,
        mut names: Map<TermId, String>,
    ) -> Printer<'a> {
        let (mut uses, mut order) = (Map::<TermId, usize>::default(), Vec::new());
        let (mut walk, mut symbols, mut recasts) = (PostOrder::new(root), Set::default(), false);
        let mut variables = Vec::new();
        while let Some(term) = walk.next_by(|term| self.written_args(term), |term| uses.contains_key(&term)) {
            self.written_args(term).iter().for_each(|&arg| *uses.entry(arg).or_default() += 1);
            uses.insert(term, 0);
            order.push(term);
            match self.op(term) {
                Op::Symbol(symbol) => _ = symbols.insert(&*self.symbol(symbol).name),
                Op::Construct(id, index) => _ = symbols.insert(&*id.constructors()[index as usize].name),
                Op::Recast(_) => recasts = true,
                Op::Variable(_) => variables.push(term),
                _ => {}
            }
        }
        let mut sizes: Map<TermId, usize> = Map::default();
        order.retain(|&term| {
            let own = match self.op(term) {
                Op::Str(id) => self.word(id).len() / 8,
                Op::Int(id) => self.numeral(id).bit_len() / 32,
                Op::Bv(_, width) => width as usize / 32,
                _ => 0,
            };
            let size = 1 + own + self.written_args(term).iter().map(|arg| sizes[arg]).sum::<usize>();
            let named = size > largest_repeated && uses[&term] > 1 && self.op(term) != Op::Trigger;
            sizes.insert(term, if named { 1 } else { size });
            named
        });
        let mut taken: Set<String> = symbols.into_iter().chain(["true", "false"]).map(String::from).collect();
        taken.extend(names.values().cloned());
        variables.retain(|variable| !names.contains_key(variable));
        variables.sort_unstable();
        for term in variables.into_iter().chain(order) {
            let mut name = match self.op(term) {
                // Operators without arguments have a dot in their names.
                Op::Variable(symbol) => self.symbol(symbol).name.replace(['.', '|'], "!"),
                _ => format!(".t{}", term.index()),
            };
            while !taken.insert(name.clone()) {
                name += &if name.starts_with('.') { "!".into() } else { format!("!{}", names.len()) };
            }
            names.insert(term, name);
        }
        Printer { terms: self, syntax, names, recasts }
    }
}

struct Printer<'a> {
    terms: &'a Terms,
    syntax: Syntax<'a>,
    /// The variables and the shared terms, with names that capture no symbol.
    names: Map<TermId, String>,
    /// Whether a set stands for an array somewhere, or the reverse. That is not written, so the sort of a
    /// container must not be left to be inferred from its element.
    recasts: bool,
}

impl Printer<'_> {
    fn write_term(&self, f: &mut Formatter<'_>, root: TermId) -> fmt::Result {
        let (mut steps, mut scope) =
            (Vec::new(), Set::from_iter(self.terms.free_variables(root).iter().copied()));
        self.with_lets(root, vec![Step::Term(root)], &scope, &mut steps);
        while let Some(step) = steps.pop() {
            match step {
                Step::Text(text) => f.write_str(text)?,
                Step::Operator(name) => self.syntax.operator(name).fmt(f)?,
                Step::Pattern(id) => self.write_pattern(f, id)?,
                Step::Let(term) => {
                    write!(f, "(let (({} ", self.names[&term])?;
                    steps.extend([Step::Scope(term, true), Step::Text(")) "), Step::Term(term)]);
                }
                Step::Scope(term, true) => _ = scope.insert(term),
                Step::Scope(term, false) => _ = scope.remove(&term),
                Step::Term(term) if scope.contains(&term) => display_name(&self.names[&term]).fmt(f)?,
                Step::Term(term) if !self.terms.bound_variables(term).is_empty() => {
                    self.open_binder(f, term, &mut scope, &mut steps)?
                }
                Step::Term(term) => self.open(f, term, &mut steps)?,
            }
        }
        Ok(())
    }

    /// Schedules `inside`, under a `let` for each shared part of `root` whose variables are in scope.
    fn with_lets(&self, root: TermId, inside: Vec<Step>, scope: &Set<TermId>, steps: &mut Vec<Step>) {
        let (mut walk, mut seen, mut shared) = (PostOrder::new(root), Set::default(), Vec::new());
        let is_done =
            |term, seen: &Set<TermId>| self.names.is_empty() || seen.contains(&term) || scope.contains(&term);
        while let Some(term) = walk.next_by(|term| self.terms.written_args(term), |term| is_done(term, &seen))
        {
            seen.insert(term);
            let is_ready = self.terms.free_variables(term).iter().all(|variable| scope.contains(variable));
            shared.extend((term != root && is_ready && self.names.contains_key(&term)).then_some(term));
        }
        shared.sort_unstable();
        steps.extend(shared.iter().flat_map(|&term| [Step::Scope(term, false), Step::Text(")")]));
        steps.extend(inside.into_iter().rev().chain(shared.into_iter().rev().map(Step::Let)));
    }

    /// A recursive definition is written as the quantifier that it asserts.
    fn open_binder(
        &self,
        f: &mut Formatter<'_>,
        term: TermId,
        scope: &mut Set<TermId>,
        steps: &mut Vec<Step>,
    ) -> fmt::Result {
        f.write_str("(forall (")?;
        for (index, &variable) in self.terms.bound_variables(term).iter().enumerate() {
            let space = if index == 0 { "" } else { " " };
            write!(f, "{space}({} {})", display_name(&self.names[&variable]), self.terms.sort(variable))?;
            steps.extend(scope.insert(variable).then_some(Step::Scope(variable, false)));
        }
        let spaced = |&part: &TermId| [Step::Text(" "), Step::Term(part)];
        let inside = match self.terms.as_forall(term) {
            Some((_, body, [])) => vec![Step::Term(body)],
            Some((_, body, triggers)) => {
                let mut inside = vec![Step::Text("(! "), Step::Term(body)];
                for &trigger in triggers {
                    inside.push(Step::Text(" :pattern ("));
                    inside.extend(
                        self.terms.args(trigger).iter().flat_map(spaced).skip(1).chain([Step::Text(")")]),
                    );
                }
                inside.push(Step::Text(")"));
                inside
            }
            None => [Step::Text("("), Step::Operator("=")]
                .into_iter()
                .chain(self.terms.args(term).iter().flat_map(spaced))
                .chain([Step::Text(")")])
                .collect(),
        };
        steps.push(Step::Text(")"));
        self.with_lets(term, inside, scope, steps);
        f.write_str(") ")
    }

    fn write_pattern(&self, f: &mut Formatter<'_>, id: crate::PatternId) -> fmt::Result {
        let (pattern, syntax) = (self.terms.pattern(id), self.syntax);
        [&pattern.source, &pattern.flags]
            .into_iter()
            .try_for_each(|word| write!(f, " {}", syntax.literal(&word.clone().into())))
    }

    /// Writes the head of `term` and schedules the rest.
    fn open(&self, f: &mut Formatter<'_>, term: TermId, steps: &mut Vec<Step>) -> fmt::Result {
        let Self { terms, syntax, .. } = self;
        let (op, mut args) = match terms.as_character_at(term) {
            Some(args) => (Op::SeqNth, args),
            None => (terms.op(term), terms.args(term)),
        };
        match (op, args) {
            (Op::And | Op::Or, []) => return self.write_head(f, Op::Bool(op == Op::And)),
            (Op::Concat, []) => return f.write_str("\"\""),
            (Op::Recast(_), &[array]) => {
                steps.push(Step::Term(array));
                return Ok(());
            }
            (Op::ConstArray(id), [TermId::FALSE]) if id.is_set() => {
                return write!(f, "(as set.empty {})", id.sort());
            }
            (_, []) => return self.write_head(f, op),
            _ => f.write_char('(')?,
        }
        let reordered;
        if let Some((head, written)) = self.container_form(term, op, args) {
            f.write_str(&head)?;
            reordered = written;
            args = &reordered;
        } else if op == Op::ReLoop {
            match args[1..] {
                [TermId::ZERO] => syntax.operator("re.*").fmt(f)?,
                [least] if terms.as_int(least) == Some(&Int::ONE) => syntax.operator("re.+").fmt(f)?,
                _ => {
                    f.write_str("(_ re.loop")?;
                    args[1..].iter().try_for_each(|&bound| write!(f, " {}", terms.display(bound)))?;
                    f.write_char(')')?;
                }
            }
            args = &args[..1];
        } else {
            self.write_head(f, op)?;
        }
        steps.push(Step::Text(")"));
        // A literal replacement would have its `$` forms expanded when it is read back.
        let verbatim =
            matches!(op, Op::Js(Js::Replace { expand: false } | Js::ReplaceN { expand: false }, _));
        for (index, &arg) in args.iter().enumerate().rev() {
            if let (Op::Js(_, pattern), 0) = (op, index) {
                steps.push(Step::Pattern(pattern));
            }
            if verbatim && index == 1 && terms.as_word(arg).is_some() {
                steps.extend([Step::Text(")"), Step::Term(arg), Step::Text(" \"\" ")]);
                steps.extend([Step::Operator("str.++"), Step::Text(" (")]);
            } else {
                steps.extend([Step::Term(arg), Step::Text(" ")]);
            }
        }
        Ok(())
    }

    /// The head and the arguments as they are written, if they depend on the sort of a container.
    fn container_form(&self, term: TermId, op: Op, args: &[TermId]) -> Option<(String, Vec<TermId>)> {
        let Self { terms, syntax, .. } = self;
        // The unit of a character would be read as a string.
        if op == Op::SeqUnit && (self.recasts || terms.as_character_at(args[0]).is_some()) {
            return Some((format!("(as seq.unit {})", terms.sort(term)), args.to_vec()));
        }
        let (sort, id) = (terms.sort(args[0]), terms.sort(args[0]).id()?);
        let form = |name: &str, args: &[TermId]| Some((syntax.operator(name).to_string(), args.to_vec()));
        let name = match (op, sort) {
            (Op::Is(constructor), _) => {
                let name = display_name(&id.constructors()[constructor as usize].name);
                return Some((format!("(_ is {name})"), args.to_vec()));
            }
            (Op::Field(constructor, field), _) => {
                let name = &id.constructors()[constructor as usize].fields[field as usize].name;
                return Some((display_name(name).to_string(), args.to_vec()));
            }
            (Op::Select, _) if id.is_set() => return form("set.member", &[args[1], args[0]]),
            (Op::Store, _) if id.is_set() && args[2] == TermId::TRUE => {
                return match (terms.op(args[0]), terms.args(args[0])) {
                    (Op::ConstArray(_), [TermId::FALSE]) if !self.recasts => {
                        form("set.singleton", &args[1..2])
                    }
                    _ => form("set.insert", &[args[1], args[0]]),
                };
            }
            (Op::Union, _) if id.is_set() => "set.union",
            (Op::Inter, _) if id.is_set() => "set.inter",
            (Op::Minus, _) if id.is_set() => "set.minus",
            (Op::Concat, Sort::Seq(_)) => "seq.++",
            (Op::At, Sort::Seq(_)) => "seq.at",
            (Op::Substr, Sort::Seq(_)) => "seq.extract",
            (Op::Contains, Sort::Seq(_)) => "seq.contains",
            (Op::PrefixOf, Sort::Seq(_)) => "seq.prefixof",
            (Op::SuffixOf, Sort::Seq(_)) => "seq.suffixof",
            (Op::IndexOf, Sort::Seq(_)) => "seq.indexof",
            (Op::Replace, Sort::Seq(_)) => "seq.replace",
            (Op::ReplaceAll, Sort::Seq(_)) => "seq.replace_all",
            (Op::Update, Sort::Seq(_)) => "seq.update",
            (Op::Reverse, Sort::Seq(_)) => "seq.rev",
            (Op::Repeat, Sort::Seq(_)) => "seq.repeat",
            _ => return None,
        };
        form(name, args)
    }

    fn write_head(&self, f: &mut Formatter<'_>, op: Op) -> fmt::Result {
        use Op::*;
        let Self { terms, syntax, .. } = self;
        let name = match op {
            Bool(true) => "true",
            Bool(false) => "false",
            Int(id) => return syntax.int(terms.numeral(id)).fmt(f),
            Str(id) => return syntax.literal(&terms.word(id).clone().into()).fmt(f),
            Bv(id, width) => return display_bits(terms.numeral(id), width).fmt(f),
            Real(..) => return terms.ratio(op).map_or(Ok(()), |value| syntax.real(&value).fmt(f)),
            Symbol(id) | Variable(id) => return display_name(&terms.symbol(id).name).fmt(f),
            Js(_, id) => return syntax.operator(&op.name_in(terms.pattern(id).dialect)).fmt(f),
            ReEcma(id) => {
                write!(f, "({}", syntax.operator(&op.name_in(terms.pattern(id).dialect)))?;
                self.write_pattern(f, id)?;
                return f.write_char(')');
            }
            BvExtract(high, low) => return write!(f, "(_ extract {high} {low})"),
            BvZeroExtend(bits) => return write!(f, "(_ zero_extend {bits})"),
            BvSignExtend(bits) => return write!(f, "(_ sign_extend {bits})"),
            IntToBv(bits) => return write!(f, "(_ int_to_bv {bits})"),
            Language(index) => return write!(f, "@language{index}"),
            Witness(role, number) => return write!(f, "@witness{role}_{number}"),
            Read => "@read",
            Unit(_) => "@unit",
            Item(_) => "@item",
            Codes => "@codes",
            SeqEmpty(id) => return write!(f, "(as seq.empty {})", id.sort()),
            ConstArray(id) => return write!(f, "(as const {})", id.sort()),
            Construct(id, constructor) => {
                let name = &id.constructors()[constructor as usize].name;
                return match (syntax.is_overloaded)(name) {
                    true => write!(f, "(as {} {})", display_name(name), id.sort()),
                    false => id.display_constructor(constructor).fmt(f),
                };
            }
            Is(_) | Field(..) | Recast(_) | Forall(_) | Trigger => {
                unreachable!("{op:?} is written with its argument")
            }
            _ => op.name().expect("any other operator has a plain name"),
        };
        syntax.operator(name).fmt(f)
    }
}
