//! Substitution of terms, variables and functions.

use std::sync::Arc;

use base::Map;

use crate::ast::{Ast, Head, subterms};
use crate::context::Context;
use crate::error::{Code, Result, nth};
use crate::op::Declared;
use crate::sort;

pub fn in_place_of(new: Ast, old: &Ast) -> Result<Ast> {
    if new.sort == old.sort {
        return Ok(new);
    }
    let (new, old) = (sort::display(new.sort), sort::display(old.sort));
    Err(Code::Sort.says(format!("a term of sort {new} cannot replace one of sort {old}")))
}

/// Replaces the outermost subterms that have an `image`, and has `rebuild` make the others from their new
/// arguments. `image` is told how many variables are bound around its term.
fn rewritten(
    root: &Ast,
    image: impl Fn(&Ast, u32) -> Result<Option<Ast>>,
    rebuild: impl Fn(&Ast, &[Ast]) -> Result<Ast>,
) -> Result<Ast> {
    let (mut known, mut pending, mut done) = (Map::default(), vec![(root, 0, false)], Vec::new());
    while let Some((ast, depth, is_expanded)) = pending.pop() {
        if is_expanded {
            let result = rebuild(ast, &done.split_off(done.len() - ast.args.len()))?;
            known.insert((ast.id, depth), result.clone());
            done.push(result);
        } else if let Some(result) = known.get(&(ast.id, depth)) {
            done.push(result.clone());
        } else if let Some(result) = image(ast, depth)? {
            done.push(result);
        } else {
            pending.push((ast, depth, true));
            pending.extend(ast.args.iter().rev().map(|arg| (arg, depth + ast.head.bound(), false)));
        }
    }
    Ok(done.swap_remove(0))
}

impl Context {
    /// The same as `rebuild` within one context, but quick where nothing has changed.
    pub fn with_args(&self, ast: &Ast, args: &[Ast]) -> Result<Ast> {
        if ast.args == args { Ok(ast.clone()) } else { self.rebuild(ast, args) }
    }

    fn replaced(&self, root: &Ast, image: impl Fn(&Ast, u32) -> Result<Option<Ast>>) -> Result<Ast> {
        rewritten(root, image, |ast, args| self.with_args(ast, args))
    }

    /// Copies what another context has.
    pub fn translate(&self, root: &Ast) -> Result<Ast> {
        Ok(self.translate_all(std::slice::from_ref(root))?.swap_remove(0))
    }

    /// Likewise, and what they share is copied once.
    pub fn translate_all(&self, roots: &[Ast]) -> Result<Vec<Ast>> {
        let mut copies = Map::<u32, Ast>::default();
        for ast in subterms(roots, |_| true) {
            copies.insert(
                ast.id,
                self.rebuild(ast, &Vec::from_iter(ast.args.iter().map(|arg| copies[&arg.id].clone())))?,
            );
        }
        Ok(roots.iter().map(|root| copies[&root.id].clone()).collect())
    }

    /// `image` gets an unbound variable, its index outside `root`, and how many variables are bound around it.
    fn map_variables(&self, root: &Ast, image: &dyn Fn(&Ast, u32, u32) -> Result<Ast>) -> Result<Ast> {
        self.replaced(root, |ast, depth| match ast.head {
            _ if ast.reach <= depth => Ok(Some(ast.clone())),
            Head::Variable(index, _) => image(ast, index - depth, depth).map(Some),
            _ => Ok(None),
        })
    }

    /// The same term under `count` more variables.
    fn shifted(&self, root: &Ast, count: u32) -> Result<Ast> {
        if count == 0 || root.reach == 0 {
            return Ok(root.clone());
        }
        self.map_variables(root, &|variable, index, depth| {
            self.variable(index + depth + count, variable.sort)
        })
    }

    pub fn substitute(&self, root: &Ast, old: &[Ast], new: &[Ast]) -> Result<Ast> {
        let mut images = Map::default();
        for (old, new) in old.iter().zip(new) {
            images.insert(old.id, in_place_of(new.clone(), old)?);
        }
        self.replaced(root, |ast, depth| {
            let image = images.get(&ast.id).filter(|_| depth == 0 || ast.reach == 0);
            image.map(|image| self.shifted(image, depth)).transpose()
        })
    }

    /// Puts `values[i]` in the place of the variable `i`.
    pub fn instantiate(&self, root: &Ast, values: &[Ast]) -> Result<Ast> {
        self.map_variables(root, &|variable, index, depth| match values.get(index as usize) {
            Some(value) => in_place_of(self.shifted(value, depth)?, variable),
            None => Ok(variable.clone()),
        })
    }

    pub fn applied_lambda(&self, lambda: &Ast, args: &[Ast]) -> Result<Ast> {
        let count = lambda.head.bound();
        self.map_variables(&lambda.args[0], &|variable, index, depth| match index.checked_sub(count) {
            Some(outer) => self.variable(outer + depth, variable.sort),
            None => in_place_of(self.shifted(nth(args.iter().rev(), index)?, depth)?, variable),
        })
    }

    /// `root` as the body of a binder of `constants`.
    pub fn abstracted(&self, root: &Ast, constants: &[Ast]) -> Result<Ast> {
        let places = Map::from_iter(constants.iter().zip((0..constants.len() as u32).rev()));
        self.replaced(root, |ast, depth| {
            places.get(ast).map(|index| self.variable(index + depth, ast.sort)).transpose()
        })
    }

    /// Replaces each call of a function by its body, in which the variable `i` is argument `i`.
    pub fn expand(&self, root: &Ast, bodies: &Map<Arc<Declared>, Ast>) -> Result<Ast> {
        let rebuild = |ast: &Ast, args: &[Ast]| match ast.declared().and_then(|declared| bodies.get(declared))
        {
            Some(body) => in_place_of(self.instantiate(body, args)?, ast),
            None => self.with_args(ast, args),
        };
        rewritten(root, |ast, _| Ok(ast.is_fixed.then(|| ast.clone())), rebuild)
    }
}
