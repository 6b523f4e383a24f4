//! The three ways to count a string: in characters, in code units and in code points.
//!
//! An SMT-LIB character above 0xFFFF is *astral*, and stands for its surrogate pair. JavaScript counts code
//! units. A pattern reads code units too, or under `u` and `v` code points, of which a pair is one.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use base::{CharSet, MAX_CHAR};

pub const LAST_UNIT: u32 = 0xFFFF;
pub const LAST_CODE_POINT: u32 = 0x10FFFF;
const FIRST_LEAD: u32 = 0xD800;
const FIRST_TRAIL: u32 = 0xDC00;
/// The number of leads, and of trails.
const BLOCK: u32 = 0x400;

pub fn code_units() -> CharSet {
    CharSet::range(0, LAST_UNIT)
}

pub fn astral() -> CharSet {
    CharSet::range(LAST_UNIT + 1, MAX_CHAR)
}

pub fn leads() -> CharSet {
    CharSet::range(FIRST_LEAD, FIRST_TRAIL - 1)
}

pub fn trails() -> CharSet {
    CharSet::range(FIRST_TRAIL, FIRST_TRAIL + BLOCK - 1)
}

pub fn surrogates() -> CharSet {
    leads().union(&trails())
}

pub fn has_astral(text: &[u32]) -> bool {
    text.iter().any(|&code| code > LAST_UNIT)
}

/// The lead and the trail of a code point above 0xFFFF.
pub fn halves(code: u32) -> Option<[u32; 2]> {
    let above = code.checked_sub(LAST_UNIT + 1)?;
    Some([FIRST_LEAD + above / BLOCK, FIRST_TRAIL + above % BLOCK])
}

/// The code point of two units, if they are a pair.
pub fn joined(lead: u32, trail: u32) -> Option<u32> {
    let (high, low) = (lead.checked_sub(FIRST_LEAD)?, trail.checked_sub(FIRST_TRAIL)?);
    (high < BLOCK && low < BLOCK).then(|| LAST_UNIT + 1 + high * BLOCK + low)
}

/// The astral characters whose lead is in `first` and whose trail is in `second`.
pub fn joined_sets(first: &CharSet, second: &CharSet) -> CharSet {
    let last_lead = FIRST_LEAD + (MAX_CHAR - LAST_UNIT - 1) / BLOCK;
    let (first, second) =
        (first.intersect(&CharSet::range(FIRST_LEAD, last_lead)), second.intersect(&trails()));
    let span = |(first, last), &(low, high): &(u32, u32)| joined(first, low).zip(joined(last, high));
    if second == trails() {
        return CharSet::from_ranges(first.ranges().iter().filter_map(|&run| span(run, &second.ranges()[0])));
    }
    let each = first.ranges().iter().flat_map(|&(low, high)| low..=high);
    CharSet::from_ranges(
        each.flat_map(|lead| second.ranges().iter().filter_map(move |run| span((lead, lead), run))),
    )
}

/// The members of `set` above 0xFFFF, as disjoint sets of leads, each with the trails that follow them.
pub fn pairs(set: &CharSet) -> Vec<[CharSet; 2]> {
    let (mut whole_blocks, mut by_lead) = (Vec::new(), BTreeMap::<u32, Vec<(u32, u32)>>::new());
    let last_trail = FIRST_TRAIL + BLOCK - 1;
    for &(low, high) in set.ranges() {
        let (Some([first, from]), Some([last, to])) = (halves(low.max(LAST_UNIT + 1)), halves(high)) else {
            continue;
        };
        by_lead.entry(first).or_default().push((from, if first == last { to } else { last_trail }));
        if first < last {
            whole_blocks.push((first + 1, last - 1));
            by_lead.entry(last).or_default().push((FIRST_TRAIL, to));
        }
    }
    let mut by_trails = BTreeMap::from([(trails(), whole_blocks)]);
    for (lead, trails) in by_lead {
        by_trails.entry(CharSet::from_ranges(trails)).or_default().push((lead, lead));
    }
    let sets = by_trails.into_iter().map(|(trails, leads)| [CharSet::from_ranges(leads), trails]);
    sets.filter(|[leads, _]| !leads.is_empty()).collect()
}

pub fn to_units(text: &[u32]) -> Cow<'_, [u32]> {
    if !has_astral(text) {
        return text.into();
    }
    let mut units = Vec::with_capacity(text.len());
    for &code in text {
        match halves(code) {
            Some(pair) => units.extend(pair),
            None => units.push(code),
        }
    }
    units.into()
}

pub fn to_code_points(mut text: &[u32]) -> Cow<'_, [u32]> {
    if text.windows(2).all(|two| joined(two[0], two[1]).is_none()) {
        return text.into();
    }
    let mut points = Vec::with_capacity(text.len());
    while let [first, rest @ ..] = text {
        let pair = rest.first().and_then(|&second| joined(*first, second));
        points.push(pair.unwrap_or(*first));
        text = &rest[usize::from(pair.is_some())..];
    }
    points.into()
}

/// Relates the positions in a text to its offsets in code units.
pub struct Offsets<'a> {
    text: &'a [u32],
    /// For each code above 0xFFFF, its position and the offset between its halves.
    middles: Vec<(usize, usize)>,
}

/// What a range of code units covers: whole characters, and perhaps half of one at each end.
#[derive(Default)]
pub struct Slice {
    pub trail: Option<u32>,
    pub whole: Range<usize>,
    pub lead: Option<u32>,
}

impl<'a> Offsets<'a> {
    pub fn new(text: &'a [u32]) -> Self {
        let positions = (0..text.len()).filter(|&position| text[position] > LAST_UNIT);
        let middles = positions.enumerate().map(|(before, position)| (position, position + before + 1));
        Self { text, middles: middles.collect() }
    }

    /// The length in code units.
    pub fn end(&self) -> usize {
        self.text.len() + self.middles.len()
    }

    pub fn offset(&self, position: usize) -> usize {
        position + self.middles.partition_point(|middle| middle.0 < position)
    }

    /// The number of characters that end at or before `offset`.
    pub fn position(&self, offset: usize) -> usize {
        offset - self.middles.partition_point(|middle| middle.1 <= offset)
    }

    pub fn slice(&self, units: Range<usize>) -> Slice {
        if units.is_empty() {
            return Slice::default();
        }
        let half = |offset: usize, which: usize| {
            let position = self.position(offset);
            (self.offset(position) < offset).then(|| halves(self.text[position]))?.map(|pair| pair[which])
        };
        let (trail, lead) = (half(units.start, 1), half(units.end, 0));
        let whole = self.position(units.start) + usize::from(trail.is_some())..self.position(units.end);
        Slice { trail, whole, lead }
    }

    /// The text of a range of code units. An astral character stays as it is unless an end cuts it in two.
    pub fn text(&self, units: Range<usize>) -> Cow<'a, [u32]> {
        match self.slice(units) {
            Slice { trail: None, whole, lead: None } => self.text[whole].into(),
            Slice { trail, whole, lead } => {
                [trail.as_slice(), &self.text[whole], lead.as_slice()].concat().into()
            }
        }
    }
}
