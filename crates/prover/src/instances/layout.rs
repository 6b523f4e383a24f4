//! The texts of a candidate at its lengths, position by position.
//!
//! A breadth-first search spreads each source's letter along the links, so each position knows a shortest path to a
//! source. Positions that no source reaches get letters of their own, which equal no other.

use std::collections::VecDeque;
use std::ops::Range;

use base::{MAX_CHAR, Map, Set, Stop};
use checker::axioms::Axiom;
use checker::store::{Form, Fun, Term, is_text};
use term::Sort;

use super::equality::{Classes, Value};
use crate::candidate::Round;

const MOST_POSITIONS: usize = 1 << 21;
/// The most clashes that one round explains.
const MOST_CLASHES: usize = 6;
/// A read in a literal up to this length is told all its values at once.
const SHORT_LITERAL: usize = 24;
const UNSEEN: u32 = u32::MAX;

struct Text {
    term: Term,
    positions: Range<usize>,
    links: Vec<u32>,
}

/// The text `inner` lies in `outer`, from `offset` on.
struct Link {
    /// The evidence for the axiom `path`.
    term: Term,
    number: usize,
    outer: usize,
    inner: usize,
    offset: usize,
}

#[derive(Clone, Copy)]
enum Source {
    /// A position in a literal, or the one of a unit.
    Literal,
    Read(Term),
    Free,
}

/// A text by its number, and a position of it among all.
type Place = (usize, usize);

#[derive(Default)]
pub struct Layout {
    texts: Vec<Text>,
    numbers: Map<Term, usize>,
    links: Vec<Link>,
    sources: Vec<(Source, Place)>,
    /// By position: its letter, the number of its source, and the link that leads towards that.
    letters: Vec<u32>,
    origins: Vec<u32>,
    parents: Vec<u32>,
    /// Two sources with different letters, and the links from the first to the second.
    clashes: Vec<(usize, Vec<u32>, usize)>,
}

impl Layout {
    /// `None` if the texts are too long.
    pub fn new(round: &mut Round, classes: &Classes) -> Result<Option<Self>, Stop> {
        let mut layout = Self::default();
        if layout.link(round).is_none() {
            return Ok(None);
        }
        let links = layout.texts.iter().map(|text| text.positions.len() * (2 + text.links.len()));
        round.budget.charge(links.sum::<usize>() / 3 + 8 * layout.links.len())?;
        (layout.origins, layout.parents) =
            (vec![UNSEEN; layout.letters.len()], vec![UNSEEN; layout.letters.len()]);
        let (mut pending, mut codes) = (VecDeque::new(), Map::default());
        for (source, place, letter) in layout.given(round, classes, &mut codes) {
            layout.sources.push((source, place));
            if layout.origins[place.1] == UNSEEN {
                (layout.letters[place.1], layout.origins[place.1]) =
                    (letter, layout.sources.len() as u32 - 1);
                pending.push_back(place);
            } else if layout.letters[place.1] != letter {
                layout.clashes.push((layout.origins[place.1] as usize, Vec::new(), layout.sources.len() - 1));
            }
        }
        layout.spread(&mut pending);
        for text in 0..layout.texts.len() {
            for position in layout.texts[text].positions.clone() {
                if layout.origins[position] == UNSEEN {
                    layout.letters[position] = MAX_CHAR + 1 + (codes.len() + position) as u32;
                    layout.origins[position] = layout.sources.len() as u32;
                    layout.sources.push((Source::Free, (text, position)));
                    pending.push_back((text, position));
                    layout.spread(&mut pending);
                }
            }
        }
        Ok(Some(layout))
    }

    fn link(&mut self, round: &mut Round) -> Option<()> {
        let texts =
            Vec::from_iter(round.terms.iter().copied().filter(|&term| is_text(round.store().sort(term))));
        for &term in &texts {
            let start = self.letters.len();
            let end =
                start.checked_add(round.length(term).to_usize()?).filter(|&end| end <= MOST_POSITIONS)?;
            self.letters.resize(end, 0);
            self.numbers.insert(term, self.texts.len());
            self.texts.push(Text { term, positions: start..end, links: Vec::new() });
        }
        for term in round.with(|fun| matches!(fun, Fun::Eq | Fun::Concat | Fun::Window)) {
            let node = round.store().node(term);
            match (&node.fun, &node.args[..]) {
                (Fun::Eq, &[a, b]) if !term.is_negated() => self.add_link(term, 0, [a, b], Some(0)),
                (Fun::Window, &[base, start, _]) => {
                    self.add_link(term, 0, [base, term], round.integer(start).to_usize())
                }
                (Fun::Concat, parts) => {
                    let mut offset = 0;
                    for (number, &part) in parts.iter().enumerate() {
                        self.add_link(term, number, [term, part], Some(offset));
                        offset += self.letters(part)?.len();
                    }
                }
                _ => {}
            }
        }
        Some(())
    }

    fn add_link(&mut self, term: Term, number: usize, [outer, inner]: [Term; 2], offset: Option<usize>) {
        if let (Some(&outer), Some(&inner), Some(offset)) =
            (self.numbers.get(&outer), self.numbers.get(&inner), offset)
            && (1..=self.texts[outer].positions.len().saturating_sub(offset))
                .contains(&self.texts[inner].positions.len())
        {
            [outer, inner].into_iter().for_each(|text| self.texts[text].links.push(self.links.len() as u32));
            self.links.push(Link { term, number, outer, inner, offset });
        }
    }

    /// The literals and the reads in range, with their letters. An item of a sequence gets a code above the alphabet.
    fn given(
        &self,
        round: &Round,
        classes: &Classes,
        codes: &mut Map<Value, u32>,
    ) -> Vec<(Source, Place, u32)> {
        let (store, mut given) = (round.store(), Vec::new());
        let mut letter = |s: Term, item: Term| {
            let next = MAX_CHAR + 1 + codes.len() as u32;
            let code = (store.sort(s) == Sort::String).then(|| round.integer(item).to_u32()).flatten();
            code.unwrap_or_else(|| *codes.entry(classes.value(round, item)).or_insert(next))
        };
        for (text, Text { term, positions, .. }) in self.texts.iter().enumerate() {
            match store.fun(*term) {
                Fun::Word(word) => given.extend(
                    positions.clone().zip(&**word).map(|(at, &code)| (Source::Literal, (text, at), code)),
                ),
                Fun::Unit => given.push((
                    Source::Literal,
                    (text, positions.start),
                    letter(*term, store.args(*term)[0]),
                )),
                _ => {}
            }
        }
        for read in round.with(|fun| *fun == Fun::Read) {
            if let &[s, index] = store.args(read)
                && let Some(place) = round.integer(index).to_usize().and_then(|index| self.place(s, index))
            {
                given.push((Source::Read(read), place, letter(s, read)));
            }
        }
        given
    }

    fn place(&self, s: Term, index: usize) -> Option<Place> {
        let text = *self.numbers.get(&s)?;
        Some((text, self.texts[text].positions.clone().nth(index)?))
    }

    fn index(&self, (text, position): Place) -> usize {
        position - self.texts[text].positions.start
    }

    /// The place on the other side of a link, if the link covers this one.
    fn across(&self, place: Place, link: u32) -> Option<Place> {
        let Link { outer, inner, offset, .. } = self.links[link as usize];
        let (text, index) = if place.0 == outer {
            (inner, self.index(place).checked_sub(offset)?)
        } else {
            (outer, self.index(place) + offset)
        };
        Some((text, self.texts[text].positions.clone().nth(index)?))
    }

    fn spread(&mut self, pending: &mut VecDeque<Place>) {
        let mut met = Set::default();
        while let Some(here) = pending.pop_front() {
            for at in 0..self.texts[here.0].links.len() {
                let link = self.texts[here.0].links[at];
                let Some(there) = self.across(here, link) else { continue };
                if self.origins[there.1] == UNSEEN {
                    (self.letters[there.1], self.origins[there.1]) =
                        (self.letters[here.1], self.origins[here.1]);
                    self.parents[there.1] = link;
                    pending.push_back(there);
                } else if self.letters[there.1] != self.letters[here.1]
                    && self.clashes.len() < MOST_CLASHES
                    && met.insert(link)
                {
                    let mut links = self.route(here);
                    links.push(link);
                    links.extend(self.route(there).iter().rev());
                    self.clashes.push((self.origins[here.1] as usize, links, self.origins[there.1] as usize));
                }
            }
        }
    }

    /// The links from a place's source to it.
    fn route(&self, mut place: Place) -> Vec<u32> {
        let mut links = Vec::new();
        while let Some(link) = Some(self.parents[place.1]).filter(|&link| link != UNSEEN)
            && let Some(parent) = self.across(place, link)
        {
            links.push(link);
            place = parent;
        }
        links.reverse();
        links
    }

    /// The index of a source in its text, in symbols where it is a read.
    fn start(&self, round: &Round, source: usize) -> Form {
        match self.sources[source] {
            (Source::Read(read), _) => round.store().form(round.store().args(read)[1]),
            (_, place) => Form::constant(self.index(place)),
        }
    }

    /// The index that the links lead to from a source, in symbols.
    fn follow(&self, round: &mut Round, source: usize, links: &[u32]) -> Form {
        let (mut text, mut index) = (self.sources[source].1.0, self.start(round, source));
        for link in links.iter().map(|&link| &self.links[link as usize]) {
            let store = &mut round.proof.store;
            let node = store.node(link.term);
            let offset = match node.fun {
                Fun::Window => store.form(node.args[1]),
                _ => node.args[..link.number]
                    .iter()
                    .fold(Form::default(), |sum, &part| sum + store.length(part)),
            };
            (text, index) =
                if text == link.outer { (link.inner, index - offset) } else { (link.outer, index + offset) };
        }
        index
    }

    /// Says that the source's item is the one at `end`, where the links lead there.
    fn connect(&self, round: &mut Round, source: usize, links: &[u32], end: Form, anchors: &[Term]) {
        let (start, store) = (self.start(round, source), &mut round.proof.store);
        let mut evidence = vec![self.texts[self.sources[source].1.0].term, store.sum(start), store.sum(end)];
        for link in links.iter().map(|&link| &self.links[link as usize]) {
            evidence.extend([link.term, store.numeral(link.number)]);
        }
        let crossed = links.iter().map(|&link| self.links[link as usize].term);
        let anchors = Vec::from_iter(crossed.chain(self.read(source)).chain(anchors.iter().copied()));
        round.instantiate(Axiom::Path, &evidence, &anchors);
    }

    fn read(&self, source: usize) -> Option<Term> {
        if let Source::Read(read) = self.sources[source].0 { Some(read) } else { None }
    }

    /// Explains the clashes.
    pub fn clashes(&self, round: &mut Round) {
        for (first, links, second) in &self.clashes {
            let (mut from, mut links, mut to) = (*first, links.clone(), *second);
            if self.read(from).is_none() {
                (from, to) = (to, from);
                links.reverse();
            }
            let (size, exact) = (self.texts[self.sources[to].1.0].positions.len(), self.start(round, to));
            let is_in_literal = self.read(from).is_some() && self.read(to).is_none() && size > 1;
            let ends = match (is_in_literal, links.is_empty()) {
                (true, false) => vec![self.follow(round, from, &links)],
                (true, true) if size <= SHORT_LITERAL => (0..size).map(Form::constant).collect(),
                _ => vec![exact],
            };
            for end in ends {
                self.connect(round, from, &links, end, self.read(to).as_slice());
            }
        }
    }

    pub fn letters(&self, s: Term) -> Option<&[u32]> {
        Some(&self.letters[self.texts[*self.numbers.get(&s)?].positions.clone()])
    }

    /// The number of the source whose letter `s` has at `index`.
    pub fn origin(&self, s: Term, index: usize) -> Option<u32> {
        Some(self.origins[self.place(s, index)?.1])
    }

    /// Whether a literal or a read decides the letter of `s` at `index`.
    pub fn has_source(&self, s: Term, index: usize) -> bool {
        self.origin(s, index).is_some_and(|source| !matches!(self.sources[source as usize].0, Source::Free))
    }

    /// An index of `s` in the symbols of its source, so that a lemma about it holds at other lengths too.
    pub fn symbolic(&self, round: &mut Round, s: Term, index: usize) -> Form {
        let Some(place) = self.place(s, index) else { return Form::constant(index) };
        self.follow(round, self.origins[place.1] as usize, &self.route(place))
    }

    /// Ties the item of `s` at `spelled`, whose value is `index`, to the source of that position.
    pub fn tie(&self, round: &mut Round, s: Term, index: usize, spelled: &Form) {
        if let Some(place) = self.place(s, index) {
            self.connect(round, self.origins[place.1] as usize, &self.route(place), spelled.clone(), &[s]);
        }
    }
}
