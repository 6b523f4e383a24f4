//! A constant language as an automaton, whose states are its partial derivatives (Antimirov, 1996).
//!
//! Invariant: the word `c·w` is in a language exactly if one of its edges has `c` in its range and `w` in its target.

use std::rc::Rc;

use base::{MAX_CHAR, Set};

use super::{Fun, Store, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    pub target: Term,
    pub low: u32,
    pub high: u32,
}

/// The store's limit on work or on memory was reached.
#[derive(Clone, Copy, Debug)]
pub struct Exhausted;

impl Store {
    pub fn charge(&mut self, work: usize) -> Result<(), Exhausted> {
        self.work += work as u64;
        if self.work <= self.limit && self.space <= self.most_space { Ok(()) } else { Err(Exhausted) }
    }

    /// The edges of a constant language.
    pub fn edges(&mut self, language: Term) -> Result<Rc<[Edge]>, Exhausted> {
        if let Some(edges) = self.edges.get(&language) {
            return Ok(edges.clone());
        }
        let mut pending = vec![language];
        while let Some(&next) = pending.last() {
            let (waiting, node) = (pending.len(), self.node(next));
            let parts = match (&node.fun, &node.args[..]) {
                (Fun::Text(_) | Fun::Preimage(_), _) => &[],
                (Fun::Then, [first, _]) if self.nullable(*first) == Some(false) => &node.args[..1],
                (Fun::Reach, args) => &args[..1],
                (_, args) => args,
            };
            pending.extend(parts.iter().filter(|part| !self.edges.contains_key(part)));
            if pending.len() == waiting && !self.edges.contains_key(&next) {
                let parts = Vec::from_iter(parts.iter().map(|part| self.edges[part].clone()));
                let edges = self.derive(next, &parts)?;
                self.space += 8 + 2 * edges.len();
                self.charge(4 + edges.len())?;
                self.edges.insert(next, tidy(edges));
            } else if pending.len() == waiting {
                pending.pop();
            }
        }
        Ok(self.edges[&language].clone())
    }

    /// The edges of a language, from those of the parts that can hold its first character.
    fn derive(&mut self, language: Term, parts: &[Rc<[Edge]>]) -> Result<Vec<Edge>, Exhausted> {
        let node = self.node(language);
        let mut continued = |change: &dyn Fn(&mut Self, Term) -> Term| {
            Vec::from_iter(parts[0].iter().map(|&edge| Edge { target: change(self, edge.target), ..edge }))
        };
        Ok(match (&node.fun, &node.args[..]) {
            (&Fun::Range(low, high), _) => vec![Edge { target: Term::EPSILON, low, high }],
            (&Fun::Text(skipped), &[s]) => {
                let first = self.as_word(s).map(|codes| codes[skipped]);
                Vec::from_iter(first.zip(self.text(s, skipped + 1)).map(|(low, target)| Edge {
                    target,
                    low,
                    high: low,
                }))
            }
            (Fun::Then, &[_, second]) => {
                [continued(&|store, target| store.then(target, second)), parts[1..].concat()].concat()
            }
            (&Fun::Loop(least, most), &[body]) => continued(&|store, target| {
                let rest = store.repeat(body, least.saturating_sub(1), most.map(|most| most - 1));
                store.then(target, rest)
            }),
            (Fun::Reach, &[_, to]) => continued(&|store, target| store.language(Fun::Reach, &[target, to])),
            (&Fun::Preimage(held), &[language, pattern, with]) => {
                self.preimage_edges(held, [language, pattern, with])?
            }
            (Fun::Union, _) => parts.concat(),
            (Fun::Inter, _) => self.overlaps(parts)?,
            (Fun::Complement, _) => self.opposites(&parts[0])?,
            _ => Vec::new(),
        })
    }

    /// An edge for each choice of one edge a part, where their ranges meet.
    fn overlaps(&mut self, parts: &[Rc<[Edge]>]) -> Result<Vec<Edge>, Exhausted> {
        let mut all = vec![(Vec::new(), 0, MAX_CHAR)];
        for part in parts {
            self.charge(all.len() * (1 + part.len() / 8))?;
            let mut longer = Vec::new();
            for (targets, low, high) in all {
                for edge in part.iter().filter(|edge| edge.low <= high && low <= edge.high) {
                    self.charge(1 + targets.len() / 8)?;
                    longer.push((
                        [&targets[..], &[edge.target]].concat(),
                        low.max(edge.low),
                        high.min(edge.high),
                    ));
                }
            }
            all = longer;
        }
        Ok(Vec::from_iter(all.into_iter().map(|(targets, low, high)| Edge {
            target: self.inter(&targets),
            low,
            high,
        })))
    }

    /// For each stretch of characters that have the same edges, one edge to the complement of all their targets.
    fn opposites(&mut self, edges: &[Edge]) -> Result<Vec<Edge>, Exhausted> {
        let ends = edges.iter().flat_map(|edge| [edge.low, edge.high + 1]);
        let mut borders = Vec::from_iter(ends.chain([0, MAX_CHAR + 1]));
        borders.sort_unstable();
        borders.dedup();
        let opposite = |pair: &[u32]| {
            self.charge(1 + edges.len() / 8)?;
            let covering = edges.iter().filter(|edge| (edge.low..=edge.high).contains(&pair[0]));
            let union = self.union(&Vec::from_iter(covering.map(|edge| edge.target)));
            Ok(Edge { target: self.complement(union), low: pair[0], high: pair[1] - 1 })
        };
        borders.windows(2).map(opposite).collect()
    }

    /// The language and all its partial derivatives, or `None` as soon as one of them `is_refused`.
    pub fn closure(
        &mut self,
        language: Term,
        mut is_refused: impl FnMut(&Self, Term) -> bool,
    ) -> Result<Option<Vec<Term>>, Exhausted> {
        let (mut pending, mut seen, mut states) = (vec![language], Set::from_iter([language]), Vec::new());
        while let Some(state) = pending.pop() {
            if is_refused(self, state) {
                return Ok(None);
            }
            let edges = self.edges(state)?;
            self.charge(1 + edges.len() / 2)?;
            pending.extend(edges.iter().map(|edge| edge.target).filter(|&target| seen.insert(target)));
            states.push(state);
        }
        Ok(Some(states))
    }
}

/// Drops the edges that lead nowhere, and joins those with one target whose ranges touch.
fn tidy(mut edges: Vec<Edge>) -> Rc<[Edge]> {
    edges.retain(|edge| edge.target != Term::NONE);
    edges.sort_unstable();
    edges.dedup_by(|next, kept| {
        let touches = next.target == kept.target && next.low <= kept.high + 1;
        if touches {
            kept.high = kept.high.max(next.high);
        }
        touches
    });
    edges.into()
}
