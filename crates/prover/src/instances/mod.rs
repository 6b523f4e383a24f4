//! Picks the instances of axioms that a candidate breaks. Cheap and finite kinds come first.

mod containers;
mod equality;
mod forward;
mod languages;
mod layout;
mod lengths;
mod letters;
mod numbers;
mod overlaps;
mod quantifiers;
mod regular;
mod texts;

use base::Stop;

use self::equality::Classes;
use self::layout::Layout;
use self::regular::Regular;
use crate::candidate::Round;

#[derive(Default)]
pub struct Instances {
    regular: Regular,
    /// Whether replacements are unfolded match by match. Otherwise languages are pulled back through them. Each method
    /// can go on for ever and feeds the other, so a search has only one.
    unfolds: bool,
    /// Whether a replacement was met that this search does not unfold.
    pub has_pulled_back: bool,

    /// How many rounds have instantiated quantifiers or unfolded replacements.
    generations: u32,
}

/// Ends the round if it has found something.
macro_rules! until_found {
    ($round:ident: $($stage:expr;)*) => {$(
        $stage;
        $round.proof.pay($round.budget)?;
        if $round.has_findings() {
            return Ok(());
        }
    )*};
}

impl Instances {
    pub fn unfolding() -> Self {
        Self { unfolds: true, ..Self::default() }
    }

    pub fn find(&mut self, round: &mut Round) -> Result<(), Stop> {
        let classes = Classes::new(round);
        let pulls_back = !self.unfolds && !round.replacements().is_empty();
        self.has_pulled_back |= pulls_back;
        until_found! { round:
                   {
                       classes.check(round);
                       classes.congruences(round, None);
                       containers::check(round, &classes);
                       languages::resolve(round, &classes);
                       quantifiers::skolemise(round);
                   };
                   {
                       self.regular.check(round, &classes, pulls_back)?;
                       overlaps::check(round);
                   };
                   {
                       if pulls_back {
        self.regular.pull_back(round, &classes);
        }
        classes.evaluate(round, pulls_back);
                   };
               }
        let Some(layout) = Layout::new(round, &classes)? else { return Ok(()) };
        until_found! { round:
                    layout.clashes(round);
                    texts::disequations(round, &layout);
                    {
                        texts::searches(round, &layout)?;
                        numbers::digits(round, &layout);
                        self.regular.letters(round, &classes, &layout)?;
                    };
                    self.regular.split(round, &classes);
                    {
                        classes.congruences(round, Some(&layout));
                        numbers::values(round);
                        texts::mappings(round, &layout);
                    };
                    self.regular.cut(round, &classes);
                    self.regular.spell(round, &classes, &layout)?;
                    containers::depths(round);
        containers::extensionality(round, &classes);
                }
        self.generations += 1;
        quantifiers::instantiate(round, &classes, self.generations, self.unfolds);
        Ok(())
    }
}
