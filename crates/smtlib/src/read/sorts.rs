//! Sorts, and the commands that name them.

use term::{Shape, Sort};

use super::Parser;
use super::commands::{refused_before, unknown};
use crate::build;
use crate::build::sorts::{DEEPEST_SORT, check_text};
use crate::error::{Result, fault, lossy, quoted};
use crate::lexer::{Kind, Token};

const BUILT_IN: [&[u8]; 4] = [b"Bool", b"Int", b"String", b"RegLan"];
/// A script may give these names a meaning of its own.
const CONTAINERS: [&[u8]; 3] = [b"Array", b"Set", b"Seq"];

#[derive(Clone, Copy)]
pub(super) struct SortMeaning {
    arity: usize,
    result: Instance,
}

impl SortMeaning {
    pub const REFUSED: Self = Self { arity: 0, result: Instance::Refused };

    pub fn of(sort: Sort) -> Self {
        Self { arity: 0, result: Instance::Defined(sort) }
    }
}

/// What a sort's name gives when it is applied.
#[derive(Clone, Copy)]
pub(super) enum Instance {
    /// This sort, with the arguments in the place of its parameters.
    Defined(Sort),
    /// The same, but without arguments it keeps its parameters.
    Implied(Sort),
    /// A free sort for each list of arguments.
    Free,
    /// Nothing, as its declaration was refused.
    Refused,
}

impl Parser<'_> {
    /// A sort that terms may have.
    pub(super) fn sort(&mut self) -> Result<Sort> {
        let start = self.lexer.offset;
        let sort = self.nested_sort(0)?;
        if sort.id().is_some() {
            build::check_sort(sort).map_err(|why| fault(self.token_at(start).start, why))?;
            self.reader.note_instances(sort);
        }
        Ok(sort)
    }

    /// A sort that may hold the parameters and the datatypes of a definition.
    pub(super) fn nested_sort(&mut self, depth: usize) -> Result<Sort> {
        let first = self.lexer.token()?;
        match first.kind {
            Kind::Word | Kind::Quoted => return self.instantiate(first, &[]),
            Kind::Open if depth < DEEPEST_SORT => {}
            Kind::Open => {
                return Err(fault(first.start, format!("sorts may nest {DEEPEST_SORT} levels deep")));
            }
            _ => return Err(self.lexer.unexpected(first, "a sort")),
        }
        let head = self.lexer.symbol()?;
        if self.lexer.spelling(head) == b"_" {
            return self.indexed_sort();
        }
        let mut args = Vec::new();
        while !self.lexer.closes()? {
            self.keep_pace()?;
            args.push(self.nested_sort(depth + 1)?);
        }
        let sort = self.instantiate(head, &args)?;
        check_text(sort).map(|()| sort).map_err(|why| fault(first.start, why))
    }

    fn indexed_sort(&mut self) -> Result<Sort> {
        let token = self.lexer.symbol()?;
        let name = self.lexer.content(token);
        if name != b"BitVec" {
            return Err(unknown("sort", name, token.start, [&b"BitVec"[..]].into_iter()));
        }
        let index = self.lexer.token()?;
        let width = build::width(&self.index(index)?)
            .map_err(|misuse| fault(index.start, format!("'BitVec' {}", misuse.message)))?;
        self.lexer.close("')'").map(|()| Sort::BitVec(width))
    }

    fn instantiate(&mut self, token: Token, args: &[Sort]) -> Result<Sort> {
        let name = self.lexer.content(token);
        match (self.reader.sorts.get(name).copied(), name, args) {
            (Some(SortMeaning { result: Instance::Refused, .. }), ..) => {
                Err(refused_before(name, token.start))
            }
            (Some(SortMeaning { result: Instance::Implied(sort), .. }), _, []) => Ok(sort),
            (Some(SortMeaning { arity, .. }), ..) if arity != args.len() => Err(fault(
                token.start,
                format!("the sort {} takes {arity} arguments, not {}", quoted(name), args.len()),
            )),
            (Some(SortMeaning { result: Instance::Defined(sort) | Instance::Implied(sort), .. }), ..) => {
                Ok(if args.is_empty() { sort } else { sort.substitute(args) })
            }
            (Some(SortMeaning { result: Instance::Free, .. }), ..) => {
                Ok(Sort::of(Shape::Declared(lossy(name).into(), args.into())))
            }
            (None, b"String", []) => Ok(Sort::String),
            (None, b"Int", []) => Ok(Sort::Int),
            (None, b"Real", []) => Ok(Sort::Real),
            (None, b"Bool" | b"bool", []) => Ok(Sort::Bool),
            (None, b"RegLan", []) | (None, b"RegEx", [Sort::String]) => Ok(Sort::RegLan),
            (None, b"Array", &[index, element]) => Ok(Sort::array(index, element)),
            (None, b"Set", &[member]) => Ok(Sort::set(member)),
            (None, b"Seq", &[element]) => Ok(Sort::seq(element)),
            (None, b"Array", [_, _, _, ..]) => {
                Err(fault(token.start, "arrays with several indices are not supported"))
            }
            (None, ..) if CONTAINERS.contains(&name) => {
                let wanted = if name == b"Array" { "2 arguments" } else { "1 argument" };
                Err(fault(
                    token.start,
                    format!("the sort {} takes {wanted}, not {}", quoted(name), args.len()),
                ))
            }
            (None, ..) => Err(unknown(
                "sort",
                name,
                token.start,
                BUILT_IN
                    .into_iter()
                    .chain([&b"Real"[..]])
                    .chain(CONTAINERS)
                    .chain(self.reader.sorts.recent()),
            )),
        }
    }

    pub(super) fn bind_sort(&mut self, token: Token, arity: usize, result: Instance) -> Result<()> {
        let name = self.lexer.content(token);
        let sorts = &mut self.reader.sorts;
        let hidden = sorts.bind(name, SortMeaning { arity, result }).map(|hidden| sorts.at(hidden).result);
        if BUILT_IN.contains(&name) || !matches!(hidden, None | Some(Instance::Refused)) {
            return Err(fault(token.start, format!("the sort {} is already declared", quoted(name))));
        }
        Ok(())
    }

    /// Returns the place of the binding that the parameter hides.
    pub(super) fn bind_parameter(&mut self, token: Token, index: u32) -> Option<usize> {
        let result = Instance::Defined(Sort::of(Shape::Parameter(index)));
        self.reader.sorts.bind(self.lexer.content(token), SortMeaning { arity: 0, result })
    }

    pub(super) fn declare_sort(&mut self) -> Result<()> {
        let (token, arity) = (self.lexer.symbol()?, self.count(0)?);
        self.bind_sort(token, arity, Instance::Free)
    }

    pub(super) fn define_sort(&mut self) -> Result<()> {
        let (token, outer) = (self.lexer.symbol()?, self.reader.sorts.len());
        let mut arity = 0;
        self.lexer.open("'(' and the parameters")?;
        while !self.lexer.closes()? {
            let parameter = self.lexer.symbol()?;
            self.bind_parameter(parameter, arity);
            arity += 1;
        }
        let body = if arity == 0 { self.sort()? } else { self.nested_sort(0)? };
        self.reader.sorts.truncate(outer);
        self.bind_sort(token, arity as usize, Instance::Defined(body))
    }
}
