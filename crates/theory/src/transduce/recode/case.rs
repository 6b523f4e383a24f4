//! `toLowerCase` and `toUpperCase` as transducers.
//!
//! Only a capital sigma depends on its context. The run guesses whether it is final, and what follows bears
//! that out. The run also guesses whether a lead is half of a pair.

use base::{Budget, CharSet, Stop};
use js::casing::{self, Mapping, Role};
use js::utf16;
use lang::transducer::{Out, Transducer};

const CAPITAL_SIGMA: u32 = 0x3A3;
const FINAL_SIGMA: u32 = 0x3C2;
const SIGMA: u32 = 0x3C3;
/// The ticks that the table takes to make.
const TABLE_TICKS: usize = 50_000;

/// The last code point that is not ignorable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum After {
    Other,
    Cased,
    /// No cased letter may come next.
    FinalSigma,
    /// One has to.
    InnerSigma,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Lead {
    None,
    /// No trail may come next.
    Lone,
    /// One of these has to, and is shifted by this much.
    Paired(CharSet, i32),
}

impl After {
    fn then(self, role: Role) -> Option<Self> {
        match (self, role) {
            (_, Role::Ignorable) => Some(self),
            (Self::FinalSigma, Role::Cased) | (Self::InnerSigma, Role::Other) => None,
            (_, Role::Cased) => Some(Self::Cased),
            (_, Role::Other) => Some(Self::Other),
        }
    }
}

pub fn transducer(upper: bool, budget: &Budget) -> Result<Transducer, Stop> {
    budget.charge(TABLE_TICKS)?;
    let (table, leads) = (casing::table(upper), utf16::leads());
    Transducer::explore((After::Other, Lead::None), budget, |(after, lead), moves| {
        let mut plain = match lead {
            Lead::None => leads.complement(),
            Lead::Lone => utf16::surrogates().complement(),
            Lead::Paired(trails, shift) => {
                moves.read(trails.clone(), &[Out::Copy(*shift)], (*after, Lead::None));
                return Ok(());
            }
        };
        if matches!(after, After::Cased | After::InnerSigma) {
            let sigma = CharSet::single(CAPITAL_SIGMA);
            moves.read(sigma.clone(), &[Out::Char(FINAL_SIGMA)], (After::FinalSigma, Lead::None));
            moves.read(sigma.clone(), &[Out::Char(SIGMA)], (After::InnerSigma, Lead::None));
            plain = plain.minus(&sigma);
        }
        for (set, mapping, role) in &table {
            let Some(next) = after.then(*role) else { continue };
            let output = match mapping {
                Mapping::Text(text) => text.iter().copied().map(Out::Char).collect(),
                &Mapping::Shift(shift) => {
                    for [leads, trails] in utf16::pairs(set) {
                        moves.read(leads, &[Out::Copy(0)], (next, Lead::Paired(trails, shift)));
                    }
                    vec![Out::Copy(shift)]
                }
            };
            moves.read(set.intersect(&plain), &output, (next, Lead::None));
        }
        if *after != After::InnerSigma {
            moves.read(leads.clone(), &[Out::Copy(0)], (After::Other, Lead::Lone));
            moves.finish(&[]);
        }
        Ok(())
    })
}
