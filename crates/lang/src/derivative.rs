//! Derivatives by one character: partial ones, which span an NFA, and the deterministic one.
//!
//! Both take an expression apart into *heads*: a node that reads the first character, and what follows it.

use std::collections::BTreeMap;
use std::sync::Arc;

use base::{Budget, Int, MAX_CHAR, Map, Set, Stop};
use smallvec::{SmallVec, smallvec};

use crate::boolean::{FLATTEN_ALL, Members};
use crate::regex::Node;
use crate::structure::defer;
use crate::{CharSet, Languages, Regex};

/// The ticks that building and interning one node costs.
pub(crate) const NODE_TICKS: usize = 4;
/// Shared subexpressions are only looked for once this many nodes have been visited.
const UNCHECKED_VISITS: usize = 32;
/// A union of more members is taken for a list of words.
const WIDE_UNION: usize = 8;
/// Edges are compared with each other among this many at most, and this many factors deep.
const MOST_COMPARED: usize = 8;

/// The edges out of a state. No two share a target, none is empty, and the most readable come first.
pub type Transitions = Arc<[(CharSet, Regex)]>;

type Edges = Vec<(CharSet, Regex)>;
type Heads = SmallVec<[(Regex, Regex); 8]>;

impl Languages {
    /// The partial derivatives of `r`. Their sets may overlap.
    pub fn transitions(&mut self, r: Regex, budget: &Budget) -> Result<Transitions, Stop> {
        let mut stack = Vec::new();
        loop {
            if let Some(known) = &self.entries[r.index()].transitions {
                return Ok(known.clone());
            }
            let top = stack.pop().unwrap_or(r);
            if self.known_transitions(top).is_none()
                && let Some(edges) = self.derive(top, &mut stack, budget)?
            {
                self.entries[top.index()].transitions = Some(self.tidy(edges));
            }
        }
    }

    /// The words that are in `r` with `c` put in front.
    #[inline]
    pub fn step(&mut self, r: Regex, c: u32, budget: &Budget) -> Result<Regex, Stop> {
        let mut stack = Vec::new();
        loop {
            if let Some(&known) = self.steps.get(&(r, c)) {
                return Ok(known);
            }
            let top = stack.pop().unwrap_or(r);
            if !self.steps.contains_key(&(top, c))
                && let Some(next) = self.derive_by(top, c, &mut stack, budget)?
            {
                self.steps.insert((top, c), next);
            }
        }
    }

    pub(crate) fn known_transitions(&self, r: Regex) -> Option<&[(CharSet, Regex)]> {
        self.entries[r.index()].transitions.as_deref()
    }

    /// The edges of `r`, or `None` after deferring it to its operands.
    fn derive(&mut self, r: Regex, stack: &mut Vec<Regex>, budget: &Budget) -> Result<Option<Edges>, Stop> {
        let unknown = |store: &Self, r: Regex| store.known_transitions(r).is_none();
        Ok(Some(match self.node(r).clone() {
            Node::Inter(states) | Node::Product(states)
                if defer(stack, r, states.iter().copied().filter(|&state| unknown(self, state))) =>
            {
                return Ok(None);
            }
            Node::Inter(members) => {
                let ways = self.synchronise(&members, budget)?;
                let meet = |(set, targets): (CharSet, Members)| {
                    budget.charge(NODE_TICKS + targets.len())?;
                    Ok((set, self.meet(&targets, &[], FLATTEN_ALL)))
                };
                ways.into_iter().map(meet).collect::<Result<_, _>>()?
            }
            Node::Product(states) => {
                let edges = self.synchronise(&states, budget)?.into_iter();
                edges.map(|(set, targets)| (set, self.intern(Node::Product(targets[..].into())))).collect()
            }
            Node::Complement(inner) => {
                let members = Members::from_slice(self.alternatives(&inner));
                if defer(stack, r, members.iter().copied().filter(|&member| unknown(self, member))) {
                    return Ok(None);
                }
                let edges = self.determinise(&members, budget)?.into_iter();
                edges.map(|(set, targets)| (set, self.meet(&[], &targets, FLATTEN_ALL))).collect()
            }
            _ => {
                let heads = self.heads(r, budget)?;
                let inner =
                    heads.iter().map(|head| head.0).filter(|&r| !matches!(self.node(r), Node::Chars(_)));
                if defer(stack, r, inner.filter(|&r| unknown(self, r))) {
                    return Ok(None);
                }
                let mut edges = Vec::with_capacity(heads.len());
                for (head, rest) in heads {
                    if let Node::Chars(set) = self.node(head) {
                        edges.push((set.clone(), rest));
                    } else {
                        let inner = self.transitions(head, budget)?;
                        budget.charge(inner.len() * NODE_TICKS)?;
                        edges.extend(
                            inner.iter().map(|(set, target)| (set.clone(), self.concat(*target, rest))),
                        );
                    }
                }
                if self.alternatives(&r).len() > WIDE_UNION { self.share_letters(edges) } else { edges }
            }
        }))
    }

    /// Joins the edges that read the same single character into words of a fixed length, so that a list of
    /// words unfolds as a trie. Other edges stay apart, as joining them would determinise.
    fn share_letters(&mut self, edges: Edges) -> Edges {
        let mut letters: BTreeMap<u32, Members> = BTreeMap::new();
        let mut shared = Edges::new();
        for (set, target) in edges {
            match set.as_single().filter(|_| self.facts(target).fixed_length().is_some()) {
                Some(c) => letters.entry(c).or_default().push(target),
                None => shared.push((set, target)),
            }
        }
        shared.extend(
            letters.into_iter().map(|(c, targets)| (CharSet::single(c), self.join(&targets, FLATTEN_ALL))),
        );
        shared
    }

    /// The derivative of `r` by `c`, or `None` after deferring it to its operands.
    fn derive_by(
        &mut self,
        r: Regex,
        c: u32,
        stack: &mut Vec<Regex>,
        budget: &Budget,
    ) -> Result<Option<Regex>, Stop> {
        let unknown = |store: &Self, r: Regex| !store.steps.contains_key(&(r, c));
        Ok(Some(match self.node(r) {
            Node::Complement(_) if c > MAX_CHAR => Regex::NONE,
            Node::Inter(_) | Node::Complement(_) => {
                let mut operands = self.operands(r);
                budget.charge(operands.len() * NODE_TICKS)?;
                if defer(stack, r, operands.iter().copied().filter(|&r| unknown(self, r))) {
                    return Ok(None);
                }
                operands.iter_mut().for_each(|operand| *operand = self.steps[&(*operand, c)]);
                match self.node(r) {
                    Node::Inter(_) => self.meet(&operands, &[], FLATTEN_ALL),
                    _ => self.meet(&[], &operands, FLATTEN_ALL),
                }
            }
            Node::Chars(_) | Node::EmptyWord | Node::Concat(..) | Node::Union(_) | Node::Loop(..) => {
                let heads = self.heads(r, budget)?;
                let inner =
                    heads.iter().map(|head| head.0).filter(|&r| !matches!(self.node(r), Node::Chars(_)));
                if defer(stack, r, inner.filter(|&r| unknown(self, r))) {
                    return Ok(None);
                }
                let mut targets = Members::new();
                for (head, rest) in heads {
                    match self.node(head) {
                        Node::Chars(set) => targets.extend(set.contains(c).then_some(rest)),
                        _ => targets.push(self.concat(self.steps[&(head, c)], rest)),
                    }
                }
                self.join(&targets, FLATTEN_ALL)
            }
            _ => {
                let edges = self.transitions(r, budget)?;
                budget.charge(edges.len() + NODE_TICKS)?;
                let targets: Members =
                    edges.iter().filter(|edge| edge.0.contains(c)).map(|edge| edge.1).collect();
                self.join(&targets, FLATTEN_ALL)
            }
        }))
    }

    /// Pairs `(head, rest)` such that the words of `r` but the empty one are those of some `head` but the
    /// empty one, followed by a word of its `rest`. No head is a concatenation, a union or a loop.
    fn heads(&mut self, r: Regex, budget: &Budget) -> Result<Heads, Stop> {
        let mut heads = Heads::new();
        let mut pending: Heads = smallvec![(r, Regex::EMPTY_WORD)];
        let mut seen = Set::default();
        let mut visits = 0;
        while let Some((r, rest)) = pending.pop() {
            budget.charge(NODE_TICKS)?;
            visits += 1;
            if visits > UNCHECKED_VISITS && !seen.insert((r, rest)) {
                continue;
            }
            match self.node(r) {
                Node::EmptyWord => {}
                &Node::Concat(a, b) => {
                    pending.extend(self.nullable(a).then_some((b, rest)));
                    pending.push((a, self.concat(b, rest)));
                }
                Node::Union(members) => pending.extend(members.iter().map(|&member| (member, rest))),
                Node::Loop(body, lo, None) if lo.is_zero() => pending.push((*body, self.concat(r, rest))),
                Node::Loop(body, lo, hi) => {
                    let (body, lo, hi) = (*body, lo.clone(), hi.clone());
                    let later = self.loop_after(body, &lo, hi.as_ref(), &Int::ONE);
                    pending.push((body, self.concat(later, rest)));
                }
                _ => heads.push((r, rest)),
            }
        }
        Ok(heads)
    }

    /// Every way for all of `states`, whose transitions are known, to read one character together.
    fn synchronise(&self, states: &[Regex], budget: &Budget) -> Result<Vec<(CharSet, Members)>, Stop> {
        let mut ways = vec![(CharSet::range(0, u32::MAX), Members::new())];
        for &state in states {
            let edges = self.known_transitions(state).unwrap_or_default();
            let mut longer = Vec::with_capacity(ways.len().max(edges.len()));
            for (common, targets) in &ways {
                let before = longer.len();
                for (set, target) in edges {
                    let set = common.intersect(set);
                    if !set.is_empty() {
                        let mut targets = Members::from_slice(targets);
                        targets.push(*target);
                        longer.push((set, targets));
                    }
                }
                budget.charge(edges.len() + (longer.len() - before) * (NODE_TICKS + targets.len() / 8))?;
            }
            ways = longer;
        }
        Ok(ways)
    }

    /// Partitions the alphabet by where `states`, whose transitions are known, can go.
    fn determinise(&self, states: &[Regex], budget: &Budget) -> Result<Vec<(CharSet, Members)>, Stop> {
        let edges = || states.iter().flat_map(|&state| self.known_transitions(state).unwrap_or_default());
        let ends = edges().flat_map(|edge| edge.0.ranges()).flat_map(|&(lo, hi)| [lo, hi.saturating_add(1)]);
        let mut cuts: Vec<u32> = ends.filter(|&cut| cut <= MAX_CHAR).chain([0, MAX_CHAR + 1]).collect();
        budget.charge(cuts.len())?;
        cuts.sort_unstable();
        cuts.dedup();
        let mut cells = vec![Members::new(); cuts.len() - 1];
        for (set, target) in edges() {
            for &(lo, hi) in set.ranges().iter().filter(|range| range.0 <= MAX_CHAR) {
                let covered = cuts.partition_point(|&cut| cut < lo)
                    ..cuts.partition_point(|&cut| cut <= hi.min(MAX_CHAR));
                budget.charge(1 + covered.len() / 2)?;
                cells[covered].iter_mut().for_each(|cell| cell.push(*target));
            }
        }
        let mut blocks: Vec<(Vec<(u32, u32)>, Members)> = Vec::new();
        let mut numbers: Map<&[Regex], usize> = Map::default();
        for (cell, ends) in cells.iter().zip(cuts.windows(2)) {
            let block = *numbers.entry(cell).or_insert(blocks.len());
            if block == blocks.len() {
                budget.charge((2 + cell.len()) * NODE_TICKS)?;
                blocks.push((Vec::new(), cell.clone()));
            }
            blocks[block].0.push((ends[0], ends[1] - 1));
        }
        Ok(blocks.into_iter().map(|(ranges, targets)| (CharSet::from_ranges(ranges), targets)).collect())
    }

    /// Puts edges into the form that `Transitions` promises.
    pub(crate) fn tidy(&self, mut edges: Edges) -> Transitions {
        edges.retain(|edge| edge.1 != Regex::NONE);
        edges.sort_unstable_by_key(|edge| edge.1);
        if edges.windows(2).any(|pair| pair[0].1 == pair[1].1) {
            let merge = |same: &[(CharSet, Regex)]| {
                (CharSet::from_ranges(same.iter().flat_map(|edge| edge.0.ranges()).copied()), same[0].1)
            };
            edges = edges.chunk_by(|a, b| a.1 == b.1).map(merge).collect();
        }
        // A character that leads to a language need not also lead to a part of it.
        for wide in 0..edges.len() {
            let target = edges[wide].1;
            if target == Regex::ALL || (edges.len() <= MOST_COMPARED && self.ignores_prefixes(target)) {
                let decided = edges[wide].0.clone();
                let others = edges.iter_mut().filter(|edge| edge.1 != target && self.ends_in(edge.1, target));
                others.for_each(|edge| edge.0 = edge.0.minus(&decided));
            }
        }
        edges.retain(|edge| !edge.0.is_empty());
        edges.sort_by_cached_key(|edge| edge.0.best());
        edges.into()
    }

    /// Whether `ALL·r` is plainly `r`.
    fn ignores_prefixes(&self, r: Regex) -> bool {
        let head = self.split_head(r).0;
        head == Regex::ALL
            || matches!(self.node(head), Node::Loop(body, lo, _) if lo.is_positive() && self.split_head(*body).0 == Regex::ALL)
    }

    /// Whether `r` is plainly a part of `ALL·suffix`.
    fn ends_in(&self, r: Regex, suffix: Regex) -> bool {
        let mut tails = std::iter::successors(Some(r), |&r| Some(self.split_head(r).1)).take(MOST_COMPARED);
        !self.facts(r).marked && (suffix == Regex::ALL || tails.any(|tail| tail == suffix))
    }
}
