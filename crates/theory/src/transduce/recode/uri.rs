//! Languages pulled back through `encodeURIComponent` and `decodeURIComponent`, on the subjects that they accept.
//!
//! The escapes of a code point spell its bits from the highest down, a few in each hexadecimal digit. So a set of
//! code points is split, or put together, one digit at a time.

use base::{Budget, CharSet, Map, Stop};
use js::utf16;
use lang::transducer::Transducer;
use lang::{Languages, Regex};

use super::set;

const PERCENT: u32 = '%' as u32;

#[derive(Clone, Copy)]
enum Slot {
    Percent,
    /// A digit that is this value plus so many bits of the code point.
    Digit(u32, u32),
}

/// The code points that take one number of bytes in UTF-8.
#[derive(Clone, Copy)]
pub struct Form {
    range: (u32, u32),
    slots: &'static [Slot],
}

const P: Slot = Slot::Percent;
const LOW: Slot = Slot::Digit(0, 4);
const MORE: Slot = Slot::Digit(8, 2);

pub const FORMS: [Form; 4] = [
    Form { range: (0, 0x7F), slots: &[P, Slot::Digit(0, 3), LOW] },
    Form { range: (0x80, 0x7FF), slots: &[P, Slot::Digit(0xC, 1), LOW, P, MORE, LOW] },
    Form { range: (0x800, 0xFFFF), slots: &[P, Slot::Digit(0xE, 0), LOW, P, MORE, LOW, P, MORE, LOW] },
    Form {
        range: (0x10000, utf16::LAST_CODE_POINT),
        slots: &[P, Slot::Digit(0xF, 0), Slot::Digit(0, 3), P, MORE, LOW, P, MORE, LOW, P, MORE, LOW],
    },
];

impl Form {
    pub fn codes(&self) -> CharSet {
        CharSet::range(self.range.0, self.range.1).minus(&utf16::surrogates())
    }

    /// Each character that may stand at `slot`, in upper case, and the values from there on that it begins.
    fn choices(&self, slot: usize) -> Vec<(u32, (u32, u32))> {
        let bits = |slot: &Slot| if let Slot::Digit(_, bits) = *slot { bits } else { 0 };
        let size = 1 << self.slots[slot + 1..].iter().map(bits).sum::<u32>();
        let Slot::Digit(base, bits) = self.slots[slot] else { return vec![(PERCENT, (0, size - 1))] };
        let digit = |value: u32| u32::from(b"0123456789ABCDEF"[(base + value) as usize]);
        (0..1 << bits).map(|value| (digit(value), (value * size, (value + 1) * size - 1))).collect()
    }
}

/// What `encodeURIComponent` leaves as it is.
pub fn unreserved() -> CharSet {
    set("09AZaz").union(&CharSet::from_ranges(eval::URI_MARKS.bytes().map(|mark| (mark.into(), mark.into()))))
}

/// Each state that the rest of an escape can lead to, with the values that do.
type Outcomes = Vec<(Regex, CharSet)>;

struct Encoding<'a> {
    languages: &'a mut Languages,
    known: Map<(Regex, usize, usize), Outcomes>,
    budget: &'a Budget,
}

impl Encoding<'_> {
    /// It recurses once for each slot.
    fn outcomes(&mut self, state: Regex, form: usize, slot: usize) -> Result<Outcomes, Stop> {
        if slot == FORMS[form].slots.len() {
            return Ok(vec![(state, CharSet::single(0))]);
        } else if let Some(known) = self.known.get(&(state, form, slot)) {
            return Ok(known.clone());
        }
        let (edges, mut ranges) =
            (self.languages.transitions(state, self.budget)?, Map::<Regex, Vec<_>>::default());
        for (char, (first, _)) in FORMS[form].choices(slot) {
            self.budget.charge(1 + edges.len())?;
            for (_, next) in edges.iter().filter(|edge| edge.0.contains(char)) {
                for (to, values) in self.outcomes(*next, form, slot + 1)? {
                    self.budget.charge(4 + values.ranges().len())?;
                    ranges
                        .entry(to)
                        .or_default()
                        .extend(values.ranges().iter().map(|&(low, high)| (first + low, first + high)));
                }
            }
        }
        let mut outcomes =
            Outcomes::from_iter(ranges.into_iter().map(|(to, ranges)| (to, CharSet::from_ranges(ranges))));
        outcomes.sort_unstable();
        self.known.insert((state, form, slot), outcomes.clone());
        Ok(outcomes)
    }
}

/// The well-formed subjects whose encoding is in `language`.
pub fn before_encoding(languages: &mut Languages, language: Regex, budget: &Budget) -> Result<Regex, Stop> {
    let (mut encoding, plain) = (Encoding { languages, known: Map::default(), budget }, unreserved());
    // A key is a state of the language, and the trails of which one has to come first.
    let acceptor = Transducer::explore((language, None::<CharSet>), budget, |(state, trails), moves| {
        if let Some(trails) = trails {
            moves.read(trails.clone(), &[], (*state, None));
            return Ok(());
        }
        for (on, to) in encoding.languages.transitions(*state, budget)?.iter() {
            moves.read(on.intersect(&plain), &[], (*to, None));
        }
        for (index, form) in FORMS.iter().enumerate() {
            for (to, values) in encoding.outcomes(*state, index, 0)? {
                let codes = values.intersect(&form.codes()).minus(&plain);
                moves.read(codes.intersect(&CharSet::all()), &[], (to, None));
                for [leads, trails] in utf16::pairs(&codes) {
                    moves.read(leads, &[], (to, Some(trails)));
                }
            }
        }
        if encoding.languages.nullable(*state) {
            moves.finish(&[]);
        }
        Ok(())
    })?;
    acceptor.domain(languages, budget)
}

/// The subjects with valid escapes whose decoding is in `language`.
pub fn before_decoding(languages: &mut Languages, language: Regex, budget: &Budget) -> Result<Regex, Stop> {
    // A key is a state of the language, and the escape to be read first: its form, its next slot and its values.
    let start = (language, None::<(usize, usize, CharSet)>);
    let acceptor = Transducer::explore(start, budget, |(state, escape), moves| {
        if let &Some((form, slot, ref values)) = escape {
            for (char, (first, last)) in FORMS[form].choices(slot) {
                budget.charge(1 + values.ranges().len() / 4)?;
                let chosen = values.intersect(&CharSet::range(first, last));
                let rest = CharSet::from_ranges(
                    chosen.ranges().iter().map(|&(low, high)| (low - first, high - first)),
                );
                let cases = [char, (char as u8).to_ascii_lowercase().into()].map(|code| (code, code));
                if !rest.is_empty() {
                    let rest = (slot + 1 < FORMS[form].slots.len()).then_some((form, slot + 1, rest));
                    moves.read(CharSet::from_ranges(cases), &[], (*state, rest));
                }
            }
            return Ok(());
        }
        for (on, to) in languages.transitions(*state, budget)?.iter() {
            moves.read(on.intersect(&CharSet::single(PERCENT).complement()), &[], (*to, None));
            for (index, form) in FORMS[..3].iter().enumerate() {
                moves.skip(&[], (*to, Some((index, 0, on.intersect(&form.codes())))));
            }
            let leads = on.intersect(&utf16::leads());
            if !leads.is_empty() {
                for (trails, end) in languages.transitions(*to, budget)?.iter() {
                    moves.skip(&[], (*end, Some((3, 0, joined(&leads, trails, budget)?))));
                }
            }
        }
        if languages.nullable(*state) {
            moves.finish(&[]);
        }
        Ok(())
    })?;
    acceptor.domain(languages, budget)
}

/// The code points of one of `leads` and a trail among `others`.
fn joined(leads: &CharSet, others: &CharSet, budget: &Budget) -> Result<CharSet, Stop> {
    let trails = others.intersect(&utf16::trails());
    budget.charge(leads.count() as usize * trails.ranges().len() / 4)?;
    let each = leads.ranges().iter().flat_map(|&(low, high)| low..=high);
    let spans = |lead| {
        trails
            .ranges()
            .iter()
            .filter_map(move |&(low, high)| utf16::joined(lead, low).zip(utf16::joined(lead, high)))
    };
    Ok(CharSet::from_ranges(each.flat_map(spans)))
}
