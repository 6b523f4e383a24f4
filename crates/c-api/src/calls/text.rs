//! Printing and parsing.

use ropewalk::{Limits, Parser, Session, Sort};

use super::collections::{Vector, vector};
use crate::adopt::Adopter;
use crate::ast::{Any, Ast};
use crate::context::{Context, Object};
use crate::error::{Code, Result, not_offered};
use crate::ffi::Bytes;
use crate::op::{Decl, Op};
use crate::options::Options;
use crate::query::{new_parser, parser_error};
use crate::sort::{CHARACTER, view};
use crate::symbol::Symbol;
use crate::{print, script};

pub fn contents(path: &Bytes) -> Result<Vec<u8>> {
    std::fs::read(path.text())
        .map_err(|error| Code::File.says(format!("cannot read {}: {error}", path.text())))
}

fn provide_sort(c: &Context, parser: &mut Parser, name: &Symbol, sort: Sort) -> Result<()> {
    if sort == *CHARACTER || c.sort_gap(sort).is_some() {
        return Err(not_offered(&format!("scripts over the sort {}", crate::sort::display(sort))));
    }
    parser.provide_sort(name.text(), sort);
    Ok(())
}

/// A member of a datatype brings all the others, under their own names.
fn provide_decl(c: &Context, parser: &mut Parser, name: &Symbol, decl: &Decl) -> Result<()> {
    match &decl.op {
        Op::Function(declared)
            if let Some(function) = declared.function.as_ref().filter(|_| decl.range != *CHARACTER) =>
        {
            parser.provide_function(name.text(), function);
            Ok(())
        }
        Op::Construct(constructor) | Op::Test(constructor) | Op::Select(constructor, _) => {
            provide_sort(c, parser, &view(constructor.sort()).name(), constructor.sort())
        }
        _ => Err(not_offered(&format!("scripts over {}", print::declaration(decl)))),
    }
}

fn read(c: &Context, parser: &mut Parser, text: &[u8]) -> Result<Vector> {
    let (script, mut adopter) =
        (parser.read(text, &Limits::new()).map_err(parser_error)?, Adopter::default());
    Ok(vector(script.assertions.iter().map(|term| adopter.adopt(c, term)).collect::<Result<Vec<_>>>()?))
}

fn parse(
    c: &Context,
    text: &[u8],
    names: [Vec<Symbol>; 2],
    sorts: Vec<Sort>,
    decls: Vec<Decl>,
) -> Result<Vector> {
    let mut parser = new_parser();
    names[0].iter().zip(sorts).try_for_each(|(name, sort)| provide_sort(c, &mut parser, name, sort))?;
    names[1].iter().zip(decls).try_for_each(|(name, decl)| provide_decl(c, &mut parser, name, &decl))?;
    read(c, &mut parser, text)
}

counted! {
    Z3_parser_context_inc_ref Z3_parser_context_dec_ref,
}

export! {
    fn Z3_ast_to_string(_c, ast: Any) -> String { print::text(&ast.0) }
    fn Z3_pattern_to_string(_c, ast: Any) -> String { print::text(&ast.0) }
    fn Z3_sort_to_string(_c, ast: Any) -> String { print::text(&ast.0) }
    fn Z3_func_decl_to_string(_c, ast: Any) -> String { print::text(&ast.0) }
    fn Z3_benchmark_to_smtlib_string(
        c, name: Bytes, logic: Bytes, status: Bytes, attributes: Bytes, count: u32,
        assumptions: Vec<Ast> [count], formula: Ast
    ) -> String {
        let line = |start: &str, text: &Bytes, end: &str| {
            if text.0.is_empty() { String::new() } else { format!("{start}{}{end}\n", text.text()) }
        };
        let last = Some(formula).filter(|formula| formula.truth() != Some(true));
        let formulas = Vec::from_iter(assumptions.into_iter().chain(last));
        [
            format!("; {}\n", name.text().replace('\n', " ")),
            line("(set-info :status ", &status, ")"),
            line("(set-logic ", &logic, ")"),
            line("; ", &attributes, ""),
            c.declarations(&formulas)?,
            script::assertions(&formulas),
            "(check-sat)\n".into(),
        ]
        .concat()
    }

    fn Z3_parse_smtlib2_string(
        c, script: Bytes, sort_count: u32, sort_names: Vec<Symbol> [sort_count],
        sorts: Vec<Sort> [sort_count], count: u32, names: Vec<Symbol> [count], decls: Vec<Decl> [count]
    ) -> Vector {
        parse(c, &script.0, [sort_names, names], sorts, decls)?
    }
    fn Z3_parse_smtlib2_file(
        c, path: Bytes, sort_count: u32, sort_names: Vec<Symbol> [sort_count], sorts: Vec<Sort> [sort_count],
        count: u32, names: Vec<Symbol> [count], decls: Vec<Decl> [count]
    ) -> Vector {
        parse(c, &contents(&path)?, [sort_names, names], sorts, decls)?
    }
    fn Z3_mk_parser_context(_c) -> Object<Parser> { new_parser().into() }
    fn Z3_parser_context_add_sort(c, parser: Object<Parser>, sort: Sort) {
        provide_sort(c, &mut *parser.get()?, &view(sort).name(), sort)?
    }
    fn Z3_parser_context_add_decl(c, parser: Object<Parser>, decl: Decl) {
        provide_decl(c, &mut *parser.get()?, &decl.identity().0, &decl)?
    }
    fn Z3_parser_context_from_string(c, parser: Object<Parser>, script: Bytes) -> Vector {
        read(c, &mut *parser.get()?, &script.0)?
    }

    /// The replies are given even where a command is refused.
    fn Z3_eval_smtlib2_string(c, script: Bytes) -> String {
        let options = c.options_under(&Options::default());
        if let Some(refusal) = &options.refusal {
            return Err(Code::InvalidArgument.says(refusal));
        }
        let mut session = c.session.get()?;
        let session = session.get_or_insert_with(|| {
            let mut session = Session::new();
            session.set_limits(options.limits().interrupt(&c.interrupt));
            session
        });
        c.interrupt.clear();
        session.run(&script.0).unwrap_or_else(|error| {
            c.set_error(Code::Parser as u32, error.replies());
            error.replies().into()
        })
    }
}
