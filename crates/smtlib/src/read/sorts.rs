//! Sorts, and the commands that name them.

use term::Sort;

use super::Parser;
use super::commands::unknown;
use crate::build;
use crate::error::{Result, fault, lossy, quoted};
use crate::lexer::{Kind, Token};

/// Sorts are read by recursion, and no tool nests them anywhere near this deep.
const DEEPEST_SORT: usize = 32;
/// Aliases can double the name of a sort at each step.
const LONGEST_SORT_NAME: usize = 1000;
const BUILT_IN: [&[u8]; 4] = [b"Bool", b"Int", b"String", b"RegLan"];

#[derive(Clone, Copy)]
pub(super) struct SortMeaning {
    arity: usize,
    result: Instance,
}

/// What a sort's name gives when it is applied.
#[derive(Clone, Copy)]
enum Instance {
    Fixed(Sort),
    Argument(usize),
    /// A free sort for each list of arguments.
    Free,
}

impl Parser<'_> {
    pub(super) fn sort(&mut self) -> Result<Sort> {
        self.nested_sort(0)
    }

    fn nested_sort(&mut self, depth: usize) -> Result<Sort> {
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
            args.push(self.nested_sort(depth + 1)?);
        }
        self.instantiate(head, &args)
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
            (Some(SortMeaning { arity, .. }), ..) if arity != args.len() => Err(fault(
                token.start,
                format!("the sort {} takes {arity} arguments, not {}", quoted(name), args.len()),
            )),
            (Some(SortMeaning { result: Instance::Fixed(sort), .. }), ..) => Ok(sort),
            (Some(SortMeaning { result: Instance::Argument(index), .. }), ..) => Ok(args[index]),
            (Some(SortMeaning { result: Instance::Free, .. }), ..) => self.free_instance(token, args),
            (None, b"String", []) => Ok(Sort::String),
            (None, b"Int", []) => Ok(Sort::Int),
            (None, b"Bool" | b"bool", []) => Ok(Sort::Bool),
            (None, b"RegLan", []) | (None, b"RegEx", [Sort::String]) => Ok(Sort::RegLan),
            (None, b"Seq", [Sort::String]) => Ok(Sort::Seq),
            (None, b"Seq", _) => {
                Err(fault(token.start, "sequences of anything but strings are not supported"))
            }
            (None, ..) => Err(unknown(
                "sort",
                name,
                token.start,
                BUILT_IN.into_iter().chain(self.reader.sorts.recent()),
            )),
        }
    }

    /// Instances are kept among the names, under a key that no script can spell.
    fn free_instance(&mut self, token: Token, args: &[Sort]) -> Result<Sort> {
        let head = lossy(self.lexer.content(token));
        let key = format!("{head}|{args:?}");
        if let Some(SortMeaning { result: Instance::Fixed(sort), .. }) = self.reader.sorts.get(key.as_bytes())
        {
            return Ok(*sort);
        }
        let args: String = args.iter().map(|&arg| format!(" {}", self.terms.display_sort(arg))).collect();
        let name = format!("({head}{args})").replace('|', "");
        if name.len() > LONGEST_SORT_NAME {
            return Err(fault(token.start, format!("a sort may take {LONGEST_SORT_NAME} bytes to write")));
        }
        let sort = Sort::Free(self.terms.declare_sort(&name));
        self.reader.sorts.bind(key.as_bytes(), SortMeaning { arity: 0, result: Instance::Fixed(sort) });
        Ok(sort)
    }

    fn bind_sort(&mut self, token: Token, arity: usize, result: Instance) -> Result<()> {
        let name = self.lexer.content(token);
        if BUILT_IN.contains(&name) || self.reader.sorts.bind(name, SortMeaning { arity, result }).is_some() {
            return Err(fault(token.start, format!("the sort {} is already declared", quoted(name))));
        }
        Ok(())
    }

    pub(super) fn declare_sort(&mut self) -> Result<()> {
        let (token, arity) = (self.lexer.symbol()?, self.count(0)?);
        let result = match arity {
            0 => Instance::Fixed(Sort::Free(self.terms.declare_sort(&lossy(self.lexer.content(token))))),
            _ => Instance::Free,
        };
        self.bind_sort(token, arity, result)
    }

    pub(super) fn define_sort(&mut self) -> Result<()> {
        let (token, outer) = (self.lexer.symbol()?, self.reader.sorts.len());
        let mut params = Vec::new();
        self.lexer.open("'(' and the parameters")?;
        while !self.lexer.closes()? {
            let param = self.lexer.symbol()?;
            let name = self.lexer.content(param);
            let sort = Sort::Free(self.terms.declare_sort(&lossy(name)));
            self.reader.sorts.bind(name, SortMeaning { arity: 0, result: Instance::Fixed(sort) });
            params.push(sort);
        }
        let body = self.sort()?;
        if !params.is_empty() {
            if self.reader.sorts.len() > outer + params.len() {
                return Err(fault(token.start, "a sort with parameters cannot apply a declared sort"));
            }
            self.reader.sorts.truncate(outer);
        }
        let result =
            params.iter().position(|&param| param == body).map_or(Instance::Fixed(body), Instance::Argument);
        self.bind_sort(token, params.len(), result)
    }
}
