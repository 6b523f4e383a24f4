//! Z3's syntax trees: terms, sorts and declarations, each stored once in its context.
//!
//! Invariants: a node is newer than its arguments, and equal nodes of a context are one. The table holds each
//! node twice, and sweeps out those that nothing else holds. Nothing recurses on a term's depth.

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use base::{Map, Set};
use hashbrown::HashTable;
use ropewalk::{Sort, Term, Value};
use rustc_hash::FxHasher;

use crate::context::{Context, lock, new_handle};
use crate::error::{Code, Error, Result, expected};
use crate::ffi::Handle;
use crate::op::{Decl, Declared, Op};
use crate::sort;
use crate::symbol::Symbol;

/// At least this many nodes are made between two sweeps.
const LEAST_BATCH: usize = 4096;

/// Why a term has no meaning for the solver. It is the reason for `unknown`.
pub type Gap = &'static str;
pub type Meaning = std::result::Result<Term, Gap>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Head {
    App(Op),
    Variable(u32, Sort),
    /// Over the body, the patterns, and then the terms that are no patterns.
    Binder(Arc<Binder>),
    Sort(Sort),
    Decl(Decl),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Binding {
    Forall,
    Exists,
    Lambda,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Binder {
    pub binding: Binding,
    /// The last is the variable 0.
    pub variables: Vec<(Symbol, Sort)>,
    pub patterns: usize,
    pub weight: u32,
    /// That of the quantifier, and that for its Skolem constants.
    pub names: [Symbol; 2],
}

pub struct Node {
    pub head: Head,
    pub args: Vec<Ast>,
    pub sort: Sort,
    pub meaning: Meaning,
    /// One more than the greatest index of an unbound variable, or else 0.
    pub reach: u32,
    pub depth: u32,
    /// Whether it has no unknown, no function and no variable.
    pub is_fixed: bool,
    pub id: u32,
    pub hash: u32,
    handle: usize,
    /// The references that the caller holds.
    holders: AtomicU32,
    /// The number of sweeps there had been when the caller was last given it.
    published: AtomicU32,
    /// An application keeps its declaration alive.
    decl: OnceLock<Ast>,
}

impl Drop for Node {
    fn drop(&mut self) {
        while let Some(arg) = self.args.pop() {
            self.args.extend(
                Arc::into_inner(arg.0).into_iter().flat_map(|mut orphan| std::mem::take(&mut orphan.args)),
            );
        }
    }
}

/// As an argument of a call it must be a term.
#[derive(Clone)]
pub struct Ast(Arc<Node>);

/// A term, a sort or a declaration.
pub struct Any(pub Ast);

impl std::ops::Deref for Ast {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

impl PartialEq for Ast {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Ast {}

impl Hash for Ast {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.id);
    }
}

impl Head {
    /// How many variables it binds.
    pub fn bound(&self) -> u32 {
        if let Self::Binder(binder) = self { binder.variables.len() as u32 } else { 0 }
    }
}

impl Ast {
    pub fn op(&self) -> Option<&Op> {
        if let Head::App(op) = &self.head { Some(op) } else { None }
    }

    /// The name of a built-in operator, or else `""`.
    pub fn name(&self) -> &'static str {
        if let Some(Op::Named(name, _) | Op::Typed(name, _)) = self.op() { name } else { "" }
    }

    pub fn literal(&self) -> Option<&Value> {
        if let Some(Op::Literal(term)) = self.op() { term.as_value() } else { None }
    }

    pub fn truth(&self) -> Option<bool> {
        self.name().parse().ok()
    }

    pub fn declared(&self) -> Option<&Arc<Declared>> {
        if let Some(Op::Function(declared)) = self.op() { Some(declared) } else { None }
    }

    pub fn binder(&self) -> Option<&Binder> {
        if let Head::Binder(binder) = &self.head { Some(binder) } else { None }
    }

    /// The declaration of an application.
    pub fn decl(&self, c: &Context) -> Result<Self> {
        let op = self.op().ok_or_else(|| expected("an application"))?;
        Ok(self.decl.get_or_init(|| c.of_decl(Decl::of(op, &self.args, self.sort))).clone())
    }

    /// Keeps it until its context ends.
    pub fn pinned(self) -> Self {
        self.holders.fetch_or(1 << 31, Relaxed);
        self
    }

    pub fn hold(&self) {
        self.holders.fetch_add(1, Relaxed);
    }

    pub fn release(&self) -> Result<()> {
        let fewer = |count: u32| (count << 1 > 0).then(|| count - 1);
        self.holders
            .fetch_update(Relaxed, Relaxed, fewer)
            .map(drop)
            .map_err(|_| Code::Release.says("the term is not held"))
    }
}

/// The different subterms of `roots`, each after its arguments. Only those that `enters` are looked into.
pub fn subterms<'a>(roots: impl IntoIterator<Item = &'a Ast>, enters: impl Fn(&Ast) -> bool) -> Vec<&'a Ast> {
    let (mut pending, mut seen, mut order) = (Vec::new(), Set::default(), Vec::new());
    for root in roots {
        pending.push((root, false));
        while let Some((ast, is_expanded)) = pending.pop() {
            if is_expanded {
                order.push(ast);
            } else if seen.insert(ast.id) {
                pending.push((ast, true));
                pending.extend(ast.args.iter().rev().filter(|_| enters(ast)).map(|arg| (arg, false)));
            }
        }
    }
    order
}

#[derive(Default)]
pub struct Table {
    /// Whether the caller counts references. If not, nothing is swept.
    pub is_counted: bool,
    /// In order of age, which is that of the handles.
    nodes: Vec<(usize, Ast)>,
    index: HashTable<Ast>,
    sort_gaps: Map<Sort, Option<Gap>>,
    last_id: u32,
    sweeps: u32,
    survivors: usize,
}

/// The table wants entropy in both the top and the bottom bits.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Table {
    fn find(&self, hash: u32, head: &Head, args: &[Ast]) -> Option<Ast> {
        self.index
            .find(spread(hash), |ast| ast.hash == hash && ast.args == args && ast.head == *head)
            .cloned()
    }

    /// The caller need not hold what it has just been given, so that survives one sweep.
    fn sweep(&mut self) {
        let mut kept = Vec::new();
        while let Some((handle, ast)) = self.nodes.pop() {
            let is_held = Arc::strong_count(&ast.0) > 2 || ast.holders.load(Relaxed) > 0;
            if is_held || ast.published.load(Relaxed) == self.sweeps {
                kept.push((handle, ast));
            } else if let Ok(entry) = self.index.find_entry(spread(ast.hash), |other| *other == ast) {
                entry.remove();
            }
        }
        kept.reverse();
        (self.survivors, self.nodes, self.sweeps) = (kept.len(), kept, self.sweeps.wrapping_add(1));
    }
}

impl Context {
    /// The node with this head and these arguments. If it is new, `make` gives its sort and its meaning.
    pub fn intern(
        &self,
        head: Head,
        args: &[Ast],
        make: impl FnOnce(&Head) -> Result<(Sort, Meaning)>,
    ) -> Result<Ast> {
        let mut hasher = FxHasher::default();
        head.hash(&mut hasher);
        args.iter().for_each(|arg| hasher.write_u32(arg.hash));
        let hash = hasher.finish() as u32;
        if let Some(known) = lock(&self.table).find(hash, &head, args) {
            return Ok(known);
        }
        let (sort, meaning) = make(&head)?;
        let most = |of: fn(&Node) -> u32| args.iter().map(|arg| of(arg)).max().unwrap_or(0);
        let reach = match head {
            Head::Variable(index, _) => index + 1,
            _ => most(|arg| arg.reach).saturating_sub(head.bound()),
        };
        let is_fixed = matches!(&head, Head::App(op) if !matches!(op, Op::Function(_)))
            && args.iter().all(|arg| arg.is_fixed);
        let mut table = lock(&self.table);
        if table.is_counted && table.nodes.len() > table.survivors + LEAST_BATCH.max(table.survivors / 2) {
            table.sweep();
        }
        table.last_id =
            table.last_id.checked_add(1).ok_or_else(|| Code::Exception.says("the context is out of ids"))?;
        let ast = Ast(Arc::new(Node {
            head,
            args: args.to_vec(),
            sort,
            meaning,
            reach,
            depth: 1 + most(|arg| arg.depth),
            is_fixed,
            id: table.last_id,
            hash,
            handle: new_handle(),
            holders: 0.into(),
            published: table.sweeps.wrapping_sub(1).into(),
            decl: OnceLock::new(),
        }));
        table.index.insert_unique(spread(hash), ast.clone(), |ast| spread(ast.hash));
        table.nodes.push((ast.handle, ast.clone()));
        Ok(ast)
    }

    fn of_no_term(&self, head: Head) -> Ast {
        self.intern(head, &[], |_| Ok((Sort::Bool, Err("it is no term"))))
            .expect("a context has ids to spare")
    }

    pub fn of_sort(&self, sort: Sort) -> Ast {
        self.of_no_term(Head::Sort(sort)).pinned()
    }

    /// Those of a datatype last as long as the sort does.
    pub fn of_decl(&self, decl: Decl) -> Ast {
        let is_member = matches!(decl.op, Op::Construct(_) | Op::Test(_) | Op::Select(..));
        let ast = self.of_no_term(Head::Decl(decl));
        if is_member { ast.pinned() } else { ast }
    }

    pub fn sort_gap(&self, sort: Sort) -> Option<Gap> {
        let Sort::Compound(_) = sort else { return None };
        *lock(&self.table).sort_gaps.entry(sort).or_insert_with(|| sort::gap(sort))
    }
}

fn stale() -> Error {
    expected("a term, a sort or a declaration of this context, which has not been released")
}

impl Handle for Any {
    fn find(c: &Context, handle: usize) -> Result<Self> {
        let nodes = &lock(&c.table).nodes;
        nodes
            .binary_search_by_key(&handle, |entry| entry.0)
            .map(|at| Self(nodes[at].1.clone()))
            .map_err(|_| stale())
    }

    fn publish(self, c: &Context) -> usize {
        self.0.published.store(lock(&c.table).sweeps, Relaxed);
        self.0.handle
    }
}

impl Handle for Ast {
    fn find(c: &Context, handle: usize) -> Result<Self> {
        let Any(ast) = Any::find(c, handle)?;
        if matches!(ast.head, Head::Sort(_) | Head::Decl(_)) { Err(expected("a term")) } else { Ok(ast) }
    }

    fn publish(self, c: &Context) -> usize {
        Any(self).publish(c)
    }
}

impl Handle for Sort {
    fn find(c: &Context, handle: usize) -> Result<Self> {
        if let Head::Sort(sort) = Any::find(c, handle)?.0.head { Ok(sort) } else { Err(expected("a sort")) }
    }

    fn publish(self, c: &Context) -> usize {
        c.of_sort(self).publish(c)
    }
}

impl Handle for Decl {
    fn find(c: &Context, handle: usize) -> Result<Self> {
        if let Head::Decl(decl) = &Any::find(c, handle)?.0.head {
            Ok(decl.clone())
        } else {
            Err(expected("a declaration"))
        }
    }

    fn publish(self, c: &Context) -> usize {
        c.of_decl(self).publish(c)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_nobody_holds_is_swept_however_deep_it_is() {
        let c = Context::default();
        lock(&c.table).is_counted = true;
        let held = c.integer(-1);
        held.hold();
        let (handle, deep) =
            (held.publish(&c), (0..100_000).fold(c.truth(true), |inner, _| c.not(&inner).unwrap()));
        let lost = deep.publish(&c);
        (0..200_000).for_each(|number| _ = c.integer(number).publish(&c));
        assert!(Ast::find(&c, handle).is_ok() && Ast::find(&c, lost).is_err());
        assert!(lock(&c.table).nodes.len() < 50_000);
    }
}
