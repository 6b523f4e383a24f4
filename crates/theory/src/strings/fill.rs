//! Chooses the text of the free stretches of a layout.

use std::collections::{BTreeMap, BTreeSet};

use base::{Budget, Int, Map, Rope, Set, Stop};
use infer::Candidate;
use lang::{Item, Membership, Piece, Regex, System};
use normal::Builder;
use normal::schedule::UNLIMITED;
use term::{Op, Sort, TermId};

use super::graph::NodeId;
use super::layout::{Layout, Segment};

/// How many filler letters there are, unless many strings must all differ. Varied filler gives each position
/// the next one.
const FILLER_LETTERS: usize = 26;
const MAX_FILLER_LETTERS: usize = 50_000;
/// How many letters a seed chooses from.
const ALPHANUMERIC: usize = 62;

/// The literal `fact` says that `node` is in `language`.
#[derive(Clone, Copy)]
pub struct Constraint {
    pub fact: TermId,
    pub node: NodeId,
    pub language: Regex,
}

/// Text for free stretches: words that memberships chose, and letters that no negative fact mentions.
pub struct Filler {
    chosen: BTreeMap<Int, Rope>,
    letters: Vec<u32>,
    /// Unknown strings have to differ, so positions get different letters.
    varied: bool,
    next: usize,
}

impl Filler {
    pub fn new(build: &Builder, candidate: &Candidate) -> Self {
        let facts = &candidate.facts;
        let (mut avoided, mut varied) = (Set::<u32>::default(), false);
        for &atom in &facts.absences {
            let word = build.terms.as_word(build.terms.args(atom)[1]);
            avoided.extend(word.iter().flat_map(|word| word.iter().take(FILLER_LETTERS)));
            varied |= word.is_none();
        }
        for &atom in &facts.disequations {
            let word = build.terms.args(atom).iter().find_map(|&side| build.terms.as_word(side));
            avoided.extend(word.and_then(|word| word.first()));
            varied |= word.is_none();
        }
        // An unknown item of a sequence is a letter too, and no filler should be taken for it. Nor should it spell an
        // unknown pattern that is absent.
        let patterns =
            Set::from_iter(facts.absences.iter().filter(|_| varied).map(|&atom| build.terms.args(atom)[1]));
        for &read in &facts.terms {
            if let Some([s, _]) = build.matches(read, Op::Read)
                && (matches!(build.terms.op(s), Op::Unit(_)) || patterns.contains(&s))
            {
                avoided.extend(candidate.atom(read).to_u32());
            }
        }
        // Arguments of functions that are equal by chance would each cost a split.
        let arguments = facts.applications.iter().flat_map(|&application| build.terms.args(application));
        let arguments = arguments.filter(|&&arg| build.terms.sort(arg) == Sort::String).count();
        varied |= arguments > 1;
        let readable = [('a', 'z'), ('A', 'Z'), ('0', '9'), ('#', '/'), ('\u{c0}', '\u{2ffff}')];
        let letters = readable.into_iter().flat_map(|(low, high)| u32::from(low)..=high.into());
        let has_distinct = facts.predicates.iter().any(|fact| build.terms.op(fact.0) == Op::Distinct);
        let count = if varied {
            FILLER_LETTERS.max(if has_distinct {
                MAX_FILLER_LETTERS
            } else {
                (facts.disequations.len().isqrt() * 2).max(2 * arguments).min(MAX_FILLER_LETTERS)
            })
        } else {
            1
        };
        let random = build.semantics.languages.random();
        let count = if random.is_some() { count.max(ALPHANUMERIC) } else { count };
        let mut letters =
            Vec::from_iter(letters.filter(|letter| !avoided.contains(letter)).chain([0]).take(count));
        if let Some(mut rng) = random {
            rng.shuffle(&mut letters);
            varied = true;
        }
        Self { chosen: BTreeMap::new(), letters, varied, next: 0 }
    }

    pub fn text(&mut self, address: &Int, len: &Int) -> Rope {
        let (mut parts, mut at, end) = (Vec::new(), address.clone(), address + len);
        while at < end {
            let part = match self.chosen.range(&at..&end).next() {
                Some((start, word)) if *start == at => word.clone(),
                next => self.letters(&(next.map_or(&end, |(start, _)| start) - &at)),
            };
            at += part.len();
            parts.push(part);
        }
        Rope::concat(parts)
    }

    fn letters(&mut self, len: &Int) -> Rope {
        let varied =
            if self.varied { len.to_usize().map_or(FILLER_LETTERS, |n| n.min(FILLER_LETTERS)) } else { 0 };
        let head: Vec<u32> =
            (0..varied).map(|k| self.letters[(self.next + k) % self.letters.len()]).collect();
        self.next += varied;
        Rope::concat([head.into(), Rope::from(&self.letters[..1]).repeat(&(len - varied as i64))])
    }

    /// Chooses words for a few turns of each long period, and says whether they meet the constraints in full.
    pub fn guess(
        &mut self,
        build: &mut Builder,
        layout: &mut Layout,
        constraints: &[Constraint],
        budget: &Budget,
    ) -> Result<bool, Stop> {
        layout.abridges = true;
        let chosen = UNLIMITED.run(budget, || self.satisfy(build, layout, constraints, budget));
        layout.abridges = false;
        if chosen?.is_none_or(|failed| !failed.is_empty()) {
            return Ok(false);
        }
        let values = layout.values(|address, len| self.text(address, len), budget)?;
        for Constraint { node, language, .. } in constraints {
            if !build.languages().matches(*language, &values[node.index()], budget)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Chooses words that meet the constraints. Returns each group of constraints that has none.
    pub fn satisfy(
        &mut self,
        build: &mut Builder,
        layout: &Layout,
        constraints: &[Constraint],
        budget: &Budget,
    ) -> Result<Vec<Vec<Constraint>>, Stop> {
        self.chosen.clear();
        let mut subjects: BTreeMap<NodeId, Vec<Constraint>> = BTreeMap::new();
        constraints
            .iter()
            .for_each(|constraint| subjects.entry(constraint.node).or_default().push(*constraint));
        let forms: Vec<Vec<Segment>> =
            subjects.keys().map(|&node| layout.normal_form(node, budget)).collect::<Result<_, _>>()?;
        let subjects: Vec<Vec<Constraint>> = subjects.into_values().collect();
        let (lines, stretches) = cut(&forms, budget)?;
        let mut failed = Vec::new();
        for group in groups(&lines, stretches.len()) {
            let (mut system, mut local) =
                (System { memberships: Vec::new(), pieces: Vec::new() }, Map::default());
            let mut addresses = Vec::new();
            for &line in &group {
                let items = lines[line].iter().map(|item| match item {
                    Item::Word(word) => Item::Word(word.clone()),
                    Item::Piece(stretch) => Item::Piece(*local.entry(*stretch).or_insert_with(|| {
                        let (address, length) = stretches[*stretch].clone();
                        addresses.push(address);
                        system.pieces.push(Piece { length, is_character: false });
                        system.pieces.len() - 1
                    })),
                });
                let items = items.collect();
                let languages: Vec<Regex> =
                    subjects[line].iter().map(|constraint| constraint.language).collect();
                system.memberships.push(Membership { items, language: build.languages().inter(&languages) });
            }
            match system.solve(build.languages(), budget)? {
                Some(words) => self.chosen.extend(addresses.into_iter().zip(words)),
                None => failed.push(group.iter().flat_map(|&line| subjects[line].iter().copied()).collect()),
            }
        }
        Ok(failed)
    }
}

type Stretch = (Int, Int);

/// Cuts the free stretches of the forms at one another's ends. Returns the forms over the resulting pieces,
/// and each piece's address and length.
fn cut(forms: &[Vec<Segment>], budget: &Budget) -> Result<(Vec<Vec<Item>>, Vec<Stretch>), Stop> {
    let mut ends = BTreeSet::new();
    for segment in forms.iter().flatten() {
        if let Segment::Free(address, len) = segment {
            ends.extend([address.clone(), address + len]);
        }
    }
    let ends: Vec<Int> = ends.into_iter().collect();
    let index = |address: &Int| ends.partition_point(|end| end < address);
    let mut lines = Vec::new();
    for form in forms {
        let mut line = Vec::new();
        for segment in form {
            match segment {
                Segment::Text(text) => line.push(Item::Word(text.clone())),
                Segment::Free(address, len) => {
                    line.extend((index(address)..index(&(address + len))).map(Item::Piece))
                }
            }
        }
        budget.charge(line.len())?;
        lines.push(line);
    }
    Ok((lines, ends.windows(2).map(|pair| (pair[0].clone(), &pair[1] - &pair[0])).collect()))
}

/// The lines that are connected by shared pieces.
fn groups(lines: &[Vec<Item>], pieces: usize) -> Vec<Vec<usize>> {
    let pieces_of = |line: usize| {
        lines[line].iter().filter_map(|item| if let Item::Piece(p) = item { Some(*p) } else { None })
    };
    let mut users = vec![Vec::new(); pieces];
    (0..lines.len()).for_each(|line| pieces_of(line).for_each(|piece| users[piece].push(line)));
    let (mut grouped, mut groups) = (vec![false; lines.len()], Vec::new());
    for first in 0..lines.len() {
        let (mut pending, mut group) = (vec![first], Vec::new());
        while let Some(line) = pending.pop() {
            if !std::mem::replace(&mut grouped[line], true) {
                group.push(line);
                pieces_of(line).for_each(|piece| pending.append(&mut users[piece]));
            }
        }
        group.sort_unstable();
        groups.extend((!group.is_empty()).then_some(group));
    }
    groups
}
