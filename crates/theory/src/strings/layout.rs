//! Solves all equations at fixed lengths by unifying intervals, in time that does not depend on the lengths.
//!
//! The nodes lie side by side on one line of addresses, sources first. Invariant: every address is in a
//! source, free, or in a *copy* of lower addresses of one node. A copy that overlaps its original is
//! periodic. So each string has a normal form: a sequence of source text and free stretches.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};

use base::{Budget, Int, Rope, Stop};

use super::graph::{Graph, NodeId};

/// More clashes than this, and one for every `LINKS_PER_CLASH` links, mostly follow from one misalignment.
const MAX_CLASHES: usize = 12;
const LINKS_PER_CLASH: usize = 16;
/// A normal form may have this many segments.
const MAX_SEGMENTS: usize = 1 << 18;
/// Periods within periods are summarised down to this depth.
const MAX_PERIOD_DEPTH: u32 = 24;
/// An abridged form keeps at least so many turns of a period, and their number modulo this.
const KEPT_TURNS: i64 = 6;

struct Copy {
    end: Int,
    shift: Int,
}

#[derive(Clone)]
pub enum Segment {
    Text(Rope),
    /// An address and a length.
    Free(Int, Int),
}

pub struct Layout<'g> {
    graph: &'g Graph,
    starts: Vec<Int>,
    copies: BTreeMap<Int, Copy>,
    /// Characters of sources that were identified with a different character.
    pub clashes: Vec<(NodeId, usize)>,
    /// Whether normal forms leave out most turns of a period, which makes them only good for a guess.
    pub abridges: bool,
}

impl<'g> Layout<'g> {
    pub fn new(graph: &'g Graph, budget: &Budget) -> Result<Self, Stop> {
        let mut next = Int::ZERO;
        let starts = graph.nodes.iter().map(|node| {
            let after = &next + &node.len + 1;
            std::mem::replace(&mut next, after)
        });
        let mut layout = Self {
            graph,
            starts: starts.collect(),
            copies: BTreeMap::new(),
            clashes: Vec::new(),
            abridges: false,
        };
        let mut pending = Vec::new();
        for link in &graph.links {
            let (child, parent) = (&layout.starts[link.child.index()], &layout.starts[link.parent.index()]);
            pending.push((child.clone(), parent + &link.offset, graph.node(link.child).len.clone()));
            let known = layout.clashes.len();
            while let Some((a, b, len)) = pending.pop().filter(|_| layout.clashes.len() < known + 2) {
                budget.charge(4)?;
                if a != b && len.is_positive() {
                    let (low, high) = if a < b { (a, b) } else { (b, a) };
                    layout.identify(low, high, len, &mut pending);
                }
            }
            pending.clear();
            if layout.clashes.len() >= MAX_CLASHES + graph.links.len() / LINKS_PER_CLASH {
                break;
            }
        }
        Ok(layout)
    }

    /// The node at an address, and the offset in it.
    fn locate(&self, address: &Int) -> (NodeId, Int) {
        let index = self.starts.partition_point(|start| start <= address) - 1;
        (NodeId::new(index), address - &self.starts[index])
    }

    fn source_at(&self, address: &Int) -> Option<(NodeId, &'g base::Word, usize)> {
        let (node, offset) = self.locate(address);
        Some((node, self.graph.node(node).text.as_ref()?, offset.to_usize()?))
    }

    fn copy_at(&self, address: &Int) -> Option<(&Int, &Copy)> {
        self.copies.range(..=address).next_back().filter(|(_, copy)| copy.end > *address)
    }

    /// How many of the `len` addresses from this free one on are free.
    fn free_run(&self, address: &Int, len: &Int) -> Int {
        let next = self.copies.range((Excluded(address), Unbounded)).next();
        next.map_or(len.clone(), |(start, _)| (start - address).min(len.clone()))
    }

    /// Makes `len` addresses from `low` and from `high` equal, leaving lower pairs in `pending`.
    ///
    /// Why this is right. Read each copy and each pending pair as equations between addresses. Every step keeps
    /// the texts that solve them all the same, so when nothing is pending, the copies say exactly what the links
    /// do. An address is in at most one copy, of lower addresses, so any text for the free ones extends to one
    /// solution. A step takes the longest run from `high` that falls under one case, and leaves the rest pending.
    ///
    /// 1. `high` is in a source. Sources come first, so `low` is in one too, and the texts are compared.
    /// 2. The run is free. Nothing defines it yet, so the equation becomes its copy.
    /// 3. The run is in a copy with the shift `p`, and its original lies wholly before that copy. The original
    ///    takes its place in the pair.
    /// 4. Otherwise the copy overlaps its original, so all from `origin = start − p` to `end` has the period `p`.
    ///    Case 3 would step down by `p` at a time, which takes time in the length. But two runs that both have the
    ///    period `p` are equal exactly if their first `p` characters are, and an address in the periodic part
    ///    equals the one in the first turn with its remainder. If the run at `low` lies in that part too, it has the
    ///    period. If it lies before it, it is given the period by one more pair, `p` apart. If it straddles
    ///    `origin`, it is cut there first.
    ///
    /// It ends, as each new pair is shorter or ends at a lower address. Two periods of one stretch reduce each
    /// other as in Euclid's algorithm, so the number of steps grows with the digits of the lengths.
    ///
    /// For example, take `x·"ab" = "ba"·x` with `|x| = 7`, and call the left side `w`. Its parts make `w[0..7]` a
    /// copy of `x` and `w[7..9]` one of `"ab"`. The equation then comes down, by case 3, to `x[0..2] = "ba"`,
    /// `x[2..7] = x[0..5]` and `x[5..7] = "ab"`. The first two are copies by case 2, the second with the period 2.
    /// Case 4 turns the third into `x[1] = 'a'` and `x[0] = 'b'`, which cases 3 and 1 confirm. With `|x| = 8` the
    /// last pair is `x[0..2] = "ab"`, and case 1 finds the clash. With `|x| = 10^9 + 1` the steps are those for 7.
    fn identify(&mut self, low: Int, high: Int, len: Int, pending: &mut Vec<(Int, Int, Int)>) {
        let Some((start, Copy { end, shift })) = self.copy_at(&high) else {
            if let Some(((node, a, i), (_, b, j))) = self.source_at(&high).zip(self.source_at(&low)) {
                let count = len.to_usize().unwrap_or_default();
                let clash = a[i..i + count].iter().zip(&b[j..]).position(|(x, y)| x != y);
                self.clashes.extend(clash.map(|k| (node, i + k)));
            } else {
                let run = self.free_run(&high, &len);
                pending.push((&low + &run, &high + &run, len - &run));
                self.copies.insert(high.clone(), Copy { end: &high + run, shift: high - low });
            }
            return;
        };
        let run = (end - &high).min(len.clone());
        pending.push((&low + &run, &high + &run, len - &run));
        if &high + &run - shift <= *start {
            return pending.push((low, high - shift, run));
        }
        // The addresses from `origin` to `end` have the period `shift`.
        let origin = start - shift;
        let inside = low >= origin;
        if !inside && &low + &run > origin {
            let outside = &origin - &low;
            return pending.extend([(origin, &high + &outside, run - &outside), (low, high, outside)]);
        } else if !inside {
            pending.push((low.clone(), &low + shift, &run - shift));
        }
        let mut done = Int::ZERO;
        let total = run.min(shift.clone());
        while done < total {
            let reduce = |address: &Int| &origin + (address + &done - &origin).rem_euclid(shift);
            let (a, b) = (if inside { reduce(&low) } else { &low + &done }, reduce(&high));
            let step = (start - (&a).max(&b)).min(&total - &done);
            done += &step;
            pending.push((a, b, step));
        }
    }

    /// A node as source text and free stretches. Fails with `Effort` where that takes too many segments.
    pub fn normal_form(&self, node: NodeId, budget: &Budget) -> Result<Vec<Segment>, Stop> {
        self.segments(self.starts[node.index()].clone(), self.graph.node(node).len.clone(), 0, budget)
    }

    fn segments(&self, address: Int, len: Int, depth: u32, budget: &Budget) -> Result<Vec<Segment>, Stop> {
        let (mut pending, mut form) = (vec![(address, len)], Vec::new());
        while let Some((address, len)) = pending.pop() {
            budget.charge(4)?;
            if form.len() > MAX_SEGMENTS {
                return Err(Stop::Effort);
            } else if len.is_zero() {
                continue;
            }
            let Some((start, Copy { end, shift })) = self.copy_at(&address) else {
                let run = self.free_run(&address, &len);
                pending.push((&address + &run, len - &run));
                form.push(match self.source_at(&address).zip(run.to_usize()) {
                    Some(((_, text, at), count)) => Segment::Text(Rope::shared(text.clone(), at..at + count)),
                    None => Segment::Free(address, run),
                });
                continue;
            };
            let phase = (&address - start).rem_euclid(shift);
            let available = (end - &address).min(len.clone());
            let turns = available.div_euclid(shift);
            if phase.is_zero() && turns > 1 && depth < MAX_PERIOD_DEPTH {
                let period = self.segments(start - shift, shift.clone(), depth + 1, budget)?;
                let few = turns.rem_euclid(&Int::small(KEPT_TURNS)) + KEPT_TURNS;
                repeat(&period, if self.abridges { (&few).min(&turns) } else { &turns }, &mut form)?;
                pending.push((address + &turns * shift, len - turns * shift));
            } else {
                let run = available.min(shift - &phase);
                pending.extend([(address + &run, len - &run), (start - shift + phase, run)]);
            }
        }
        Ok(form)
    }

    /// The value of every node. `fill` gives the text of a free stretch from its address and length.
    pub fn values(
        &self,
        mut fill: impl FnMut(&Int, &Int) -> Rope,
        budget: &Budget,
    ) -> Result<Vec<Rope>, Stop> {
        let mut values: Vec<Rope> = Vec::with_capacity(self.starts.len());
        for (node, start) in self.graph.nodes.iter().zip(&self.starts) {
            if let Some(text) = &node.text {
                values.push(text.clone().into());
                continue;
            }
            let (mut parts, mut address, end) = (Vec::new(), start.clone(), start + &node.len);
            for (from, copy) in self.copies.range(start..&end) {
                budget.charge(16)?;
                if address < *from {
                    parts.push(fill(&address, &(from - &address)));
                }
                let ((original, offset), len) = (self.locate(&(from - &copy.shift)), &copy.end - from);
                let text = values.get(original.index()).cloned().unwrap_or_else(|| {
                    parts = vec![Rope::concat(std::mem::take(&mut parts))];
                    parts[0].clone()
                });
                if len <= copy.shift {
                    parts.push(text.slice(&offset, &len));
                } else {
                    let period = text.slice(&offset, &copy.shift);
                    parts.push(period.repeat(&len.div_euclid(&copy.shift)));
                    parts.push(period.slice(&Int::ZERO, &len.rem_euclid(&copy.shift)));
                }
                address = copy.end.clone();
            }
            if address < end {
                parts.push(fill(&address, &(end - &address)));
            }
            values.push(Rope::concat(parts));
        }
        Ok(values)
    }
}

/// Appends `period` to `form`, `turns` times.
fn repeat(period: &[Segment], turns: &Int, form: &mut Vec<Segment>) -> Result<(), Stop> {
    let text = |segment: &Segment| if let Segment::Text(text) = segment { Some(text.clone()) } else { None };
    if let Some(texts) = period.iter().map(text).collect::<Option<Vec<Rope>>>() {
        form.push(Segment::Text(Rope::concat(texts).repeat(turns)));
    } else {
        let total = (turns * Int::from(period.len())).to_usize().filter(|&total| total <= MAX_SEGMENTS);
        form.extend(period.iter().cycle().take(total.ok_or(Stop::Effort)?).cloned());
    }
    Ok(())
}
