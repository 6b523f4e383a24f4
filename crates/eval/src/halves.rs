//! Classes of a pattern as languages of characters, where a character and what the class reads differ in size.
//!
//! Without `u`, a class reads half of an astral character. With it, a class reads a pair as one, and a lead
//! alone only where no trail follows. Either way, what may follow depends on one bit, which `Rest` carries.

use base::{Budget, CharSet, Stop};
use js::utf16;
use lang::{Languages, Regex};

/// The remainders of a subject on which the rest of a pattern succeeds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Rest {
    pub whole: Regex,
    /// The remainders after an astral character whose trail is still to be read. Unused under `u`.
    pub half: Regex,
}

impl Rest {
    pub const ALL: Self = Self { whole: Regex::ALL, half: Regex::ALL };
    pub const NONE: Self = Self::at_boundary(Regex::NONE);

    pub const fn at_boundary(whole: Regex) -> Self {
        Self { whole, half: Regex::NONE }
    }
}

pub(crate) struct Reader<'a> {
    pub languages: &'a mut Languages,
    pub unicode: bool,
    pub budget: &'a Budget,
}

impl Reader<'_> {
    /// The spellings of the members of a class. Under `u`, a lone surrogate is spelt as itself.
    pub fn spellings(&mut self, class: &CharSet) -> Regex {
        let mut ways = vec![self.languages.chars(class.intersect(&CharSet::all()))];
        for pair in utf16::pairs(class) {
            let [lead, trail] = pair.map(|set| self.languages.chars(set));
            ways.push(self.languages.concat(lead, trail));
        }
        self.languages.union(&ways)
    }

    /// Whether `Rest` is enough to follow a class: it takes every trail or none.
    pub fn can_read(&self, class: &CharSet) -> bool {
        let trails = class.intersect(&utf16::trails());
        self.unicode || trails.is_empty() || trails == utf16::trails()
    }

    pub fn union(&mut self, cases: &[Rest]) -> Rest {
        let (whole, half): (Vec<_>, Vec<_>) = cases.iter().map(|case| (case.whole, case.half)).unzip();
        Rest { whole: self.languages.union(&whole), half: self.languages.union(&half) }
    }

    /// One member of `class`, then `rest`.
    pub fn once(&mut self, class: &CharSet, rest: Rest) -> Result<Rest, Stop> {
        self.budget.charge(64 + 8 * class.ranges().len())?;
        if !self.unicode {
            let whole = self.either((class, rest.whole), (&begun_by(class), rest.half));
            return Ok(Rest { whole, half: if takes_trails(class) { rest.whole } else { Regex::NONE } });
        }
        let (leads, after_lead) = (class.intersect(&utf16::leads()), self.without_trail(rest.whole)?);
        let others =
            self.spellings(&if after_lead == rest.whole { class.clone() } else { class.minus(&leads) });
        let leads = if after_lead == rest.whole { Regex::NONE } else { self.languages.chars(leads) };
        let ways = [self.languages.concat(others, rest.whole), self.languages.concat(leads, after_lead)];
        Ok(Rest::at_boundary(self.languages.union(&ways)))
    }

    /// Any number of members of `class`, then `rest`.
    pub fn star(&mut self, class: &CharSet, rest: Rest) -> Result<Rest, Stop> {
        self.budget.charge(64 + 8 * class.ranges().len())?;
        if self.unicode {
            return self.star_of_code_points(class, rest.whole).map(Rest::at_boundary);
        }
        let (begun, passes) = (begun_by(class), takes_trails(class));
        let passed = self.languages.chars(if passes { class.union(&begun) } else { class.clone() });
        let (passed, begun) = (self.languages.star(passed), self.languages.chars(begun));
        // The loop may stop inside a character. That adds nothing if it could as well read on to the end of it.
        let stops_inside = !(passes && rest.half == rest.whole);
        let inside = if stops_inside { self.languages.concat(begun, rest.half) } else { Regex::NONE };
        let end = self.languages.union(&[rest.whole, inside]);
        let whole = self.languages.concat(passed, end);
        let half = match passes {
            false => rest.half,
            true if stops_inside => self.languages.union(&[rest.half, whole]),
            true => whole,
        };
        Ok(Rest { whole, half })
    }

    /// From one to `most` members of `class`, then `rest`, if a counted loop can say that. It can where the
    /// only error of taking a pair for two members is to count too many.
    pub fn at_most(&mut self, class: &CharSet, most: u32, rest: Rest) -> Result<Option<Rest>, Stop> {
        if !self.unicode || !takes_any_pairing(class) || self.without_trail(rest.whole)? != rest.whole {
            return Ok(None);
        }
        let member = self.spellings(class);
        let members = self.languages.repeat(member, 1.into(), Some(most.into()));
        Ok(Some(Rest::at_boundary(self.languages.concat(members, rest.whole))))
    }

    fn star_of_code_points(&mut self, class: &CharSet, rest: Regex) -> Result<Regex, Stop> {
        let (leads, after_lead) = (class.intersect(&utf16::leads()), self.without_trail(rest)?);
        if after_lead == rest && takes_any_pairing(class) {
            let chars = self.languages.chars(class.intersect(&CharSet::all()));
            let chars = self.languages.star(chars);
            return Ok(self.languages.concat(chars, rest));
        }
        let (complete, no_trail) =
            (self.spellings(&class.minus(&leads)), self.spellings(&class.minus(&utf16::surrogates())));
        let leads = self.languages.chars(leads);
        let leads = self.languages.repeat(leads, 1.into(), None);
        let steps = [complete, self.languages.concat(leads, no_trail)];
        let ends = [rest, self.languages.concat(leads, after_lead)];
        let (step, end) = (self.languages.union(&steps), self.languages.union(&ends));
        let steps = self.languages.star(step);
        Ok(self.languages.concat(steps, end))
    }

    /// A character of one set and a word of its language, or the same of the other.
    fn either(&mut self, first: (&CharSet, Regex), second: (&CharSet, Regex)) -> Regex {
        let mut way = |set: CharSet, rest| {
            let chars = self.languages.chars(set);
            self.languages.concat(chars, rest)
        };
        if first.1 == second.1 {
            return way(first.0.union(second.0), first.1);
        }
        let ways = [first, second].map(|(set, rest)| way(set.clone(), rest));
        self.languages.union(&ways)
    }

    /// The words of `language` that do not start with a trail.
    fn without_trail(&mut self, language: Regex) -> Result<Regex, Stop> {
        let edges = self.languages.transitions(language, self.budget)?;
        if edges.iter().all(|edge| edge.0.intersect(&utf16::trails()).is_empty()) {
            return Ok(language);
        }
        let first = self.languages.chars(utf16::trails());
        let starting = self.languages.concat(first, Regex::ALL);
        let others = self.languages.complement(starting);
        Ok(self.languages.inter(&[language, others]))
    }
}

/// The astral characters whose lead is in `class`.
fn begun_by(class: &CharSet) -> CharSet {
    utf16::joined_sets(class, &utf16::trails())
}

/// Whether `class` has every surrogate and every code point that a pair stands for.
fn takes_any_pairing(class: &CharSet) -> bool {
    let paired = CharSet::range(utf16::LAST_UNIT + 1, utf16::LAST_CODE_POINT);
    utf16::surrogates().union(&paired).minus(class).is_empty()
}

fn takes_trails(class: &CharSet) -> bool {
    !class.intersect(&utf16::trails()).is_empty()
}
