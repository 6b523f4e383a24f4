//! Lemmas for two different characters that the candidate puts at one position.

use base::{Budget, Int, Stop};
use infer::Findings;
use normal::{Builder, Lemma, Linear, Rule};
use term::{Op, TermId};

use super::graph::{Graph, NodeId};
use super::rules;
use super::trace::{Path, PathSearch, Route};

/// How far from the clashing alignment other alignments of the same two literals are examined.
const ALIGNMENT_REACH: usize = 512;
/// Long literals get a shorter reach, so that about this many characters are compared on each side.
const MAX_COMPARED: usize = 1 << 21;
/// How many runs of impossible alignments one clash rules out.
const MAX_GAPS: usize = 12;

/// Explains the clash at `offset` in `source`.
pub fn refute(
    build: &mut Builder,
    graph: &Graph,
    (source, offset): (NodeId, usize),
    findings: &mut Findings,
    budget: &Budget,
) -> Result<(), Stop> {
    let character = |node: NodeId, at: &Int| Some(graph.node(node).text.as_ref()?[at.to_usize()?]);
    let at = Int::from(offset);
    let own = character(source, &at);
    let mut paths = PathSearch::new(graph, source, at.clone(), &at + 1);
    let differs = |visit: &super::trace::Visit| {
        visit.low < visit.high && character(visit.node, &(&at + &visit.shift)).is_some_and(|c| Some(c) != own)
    };
    let Some(visit) = paths.find(differs, budget)? else { return Ok(()) };
    let other_offset = (&at + &paths.visits[visit].shift).to_usize().unwrap_or_default();
    let clash = Clash {
        graph,
        ends: [(source, offset), (paths.visits[visit].node, other_offset)],
        path: paths.path(visit),
    };
    let is_read = clash.ends.map(|(node, _)| build.terms.op(graph.node(node).term) == Op::Read);
    match is_read {
        [true, true] => findings.add(clash.reads_agree(build)),
        [true, false] => clash.read_of_constant(build, findings),
        [false, true] => clash.reversed().read_of_constant(build, findings),
        [false, false] => clash.constants(build, findings),
    }
    Ok(())
}

struct Clash<'g> {
    graph: &'g Graph,
    ends: [(NodeId, usize); 2],
    path: Path<'g>,
}

impl<'g> Clash<'g> {
    fn reversed(&self) -> Self {
        Self { graph: self.graph, ends: [self.ends[1], self.ends[0]], path: self.path.reversed() }
    }

    fn text(&self, end: usize) -> &'g [u32] {
        self.graph.node(self.ends[end].0).text.as_deref().unwrap_or_default()
    }

    fn code(&self, build: &Builder, end: usize) -> Linear {
        build.linear(self.graph.node(self.ends[end].0).term)
    }

    /// Two reads of one position are equal.
    fn reads_agree(&self, build: &mut Builder) -> Lemma {
        let why = self.path.route(build).carry(build, &Linear::constant(0), &Linear::constant(1));
        let equal = build.same(&self.code(build, 0), &self.code(build, 1));
        why.lemma(build, rules::ReadsAgree, equal)
    }

    /// A read that lands in a literal has the character there, and does not land where its code differs.
    fn read_of_constant(&self, build: &mut Builder, findings: &mut Findings) {
        let (route, code) = (self.path.route(build), self.code(build, 0));
        let (text, at) = (self.text(1), self.ends[1].1);
        let inside = route.carry(build, &Linear::constant(0), &Linear::constant(1));
        let same = |&&c: &&u32| c == text[at];
        let (first, end) = (
            at - text[..at].iter().rev().take_while(same).count(),
            at + text[at..].iter().take_while(same).count(),
        );
        let mut why = inside.clone();
        why.require(build, &route.shift.form - first as i64);
        why.require(build, -&route.shift.form + (end as i64 - 1));
        let equal = build.same(&code, &Linear::constant(text[at]));
        findings.add(why.lemma(build, rules::ReadOfConstant, equal));
        if route.shift.form.as_constant().is_none() && end - first < text.len() {
            let other = build.same(&code, &Linear::constant(self.text(0)[0]));
            let other = build.not(other);
            self.exclude_alignments(build, &route, 0..1, other, rules::ReadOfConstant, findings);
        }
    }

    /// Two literals overlap only where they agree.
    fn constants(&self, build: &mut Builder, findings: &mut Findings) {
        let mirror = self.reversed();
        let routes = [self.path.route(build), mirror.path.route(build)];
        let whole = [self, &mirror].into_iter().zip(&routes).find(|(clash, route)| {
            let len = clash.text(0).len().into();
            route.intervals.iter().rev().skip(1).all(|interval| interval.admits(&Int::ZERO, &len))
        });
        let (clash, route, range) = match whole {
            Some((clash, route)) => (clash, route, 0..clash.text(0).len()),
            None => (self, &routes[0], self.ends[0].1..self.ends[0].1 + 1),
        };
        clash.exclude_alignments(build, route, range, TermId::FALSE, rules::ConstantsClash, findings);
    }

    /// If `range` of the first text gets as far as the second text's parent, then `unless` holds or the shift
    /// is none at which the two disagree.
    fn exclude_alignments(
        &self,
        build: &mut Builder,
        route: &Route,
        range: std::ops::Range<usize>,
        unless: TermId,
        rule: Rule,
        findings: &mut Findings,
    ) {
        let (low, high) = (Linear::constant(range.start), Linear::constant(range.end));
        let mut why = route.why.clone();
        route.intervals.iter().rev().skip(1).for_each(|interval| interval.pass(build, &low, &high, &mut why));
        let (first, second) = (self.text(0), self.text(1));
        let (start, end) = (range.start as i64, range.end as i64);
        let disagree = |shift: i64| {
            (start.max(-shift)..end.min(second.len() as i64 - shift))
                .any(|at| first[at as usize] != second[(at + shift) as usize])
        };
        let current = self.ends[1].1 as i64 - self.ends[0].1 as i64;
        let reach = ALIGNMENT_REACH.min(MAX_COMPARED / range.len().min(second.len()).max(1)) as i64;
        let reach = if route.shift.form.as_constant().is_some() { 0 } else { reach };
        let mut gaps: Vec<(i64, i64)> = Vec::new();
        for shift in ((current - reach).max(1 - end)..=(current + reach).min(second.len() as i64))
            .filter(|&s| disagree(s))
        {
            match gaps.last_mut() {
                Some(gap) if gap.1 + 1 == shift => gap.1 = shift,
                _ => gaps.push((shift, shift)),
            }
        }
        gaps.sort_by_key(|&(from, to)| (from - current).max(current - to));
        for &(from, to) in gaps.iter().take(MAX_GAPS) {
            let mut why = why.clone();
            why.require(build, &route.shift.form - from);
            why.require(build, -&route.shift.form + to);
            findings.add(why.lemma(build, rule, unless));
        }
    }
}
