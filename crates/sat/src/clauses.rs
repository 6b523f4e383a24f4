//! The clause arena and unit propagation with two watched literals.
//!
//! Invariant: the first two literals of a clause are watched. Once propagation ends, a clause with a false
//! watch has a true literal.

use base::Lit;

use crate::trail::{Reason, Trail};

base::id! {
    /// Where a clause starts in the arena.
    pub ClauseId
}

/// A clause starts with its length, its glue (0 if permanent) and whether it was used lately.
const HEADER: usize = 3;
const GLUE: usize = 1;
const USED: usize = 2;
/// Clauses over so few levels are nearly always useful again, and are never forgotten.
const CORE_GLUE: usize = 2;
/// Clauses up to this glue are kept for as long as they are used between reductions.
const MIDDLE_GLUE: usize = 6;

#[derive(Clone, Copy)]
struct Watch {
    /// Another literal of the clause. While it is true, the clause need not be read.
    blocker: Lit,
    /// The clause's id, shifted left, with the low bit set for a binary clause.
    tagged: u32,
}

#[derive(Default)]
pub struct Clauses {
    /// Headers are stored as literal indices, so that a clause's literals are a plain slice.
    arena: Vec<Lit>,
    watches: Vec<Vec<Watch>>,
}

impl Clauses {
    pub fn new_var(&mut self) {
        self.watches.extend([Vec::new(), Vec::new()]);
    }

    /// The work that one `collect` takes.
    pub fn size(&self) -> usize {
        self.arena.len() + self.watches.len()
    }

    #[inline]
    pub fn lits(&self, clause: ClauseId) -> &[Lit] {
        let start = clause.index() + HEADER;
        &self.arena[start..start + self.arena[clause.index()].index()]
    }

    pub fn mark_used(&mut self, clause: ClauseId) {
        self.arena[clause.index() + USED] = Lit::from_index(1);
    }

    /// Stores a clause of two or more literals, and watches the first two.
    pub fn attach(&mut self, lits: &[Lit], glue: usize) -> ClauseId {
        let clause = ClauseId::new(self.arena.len());
        self.arena.extend([lits.len(), glue, 0].map(Lit::from_index));
        self.arena.extend_from_slice(lits);
        let tagged = (clause.index() as u32) << 1 | u32::from(lits.len() == 2);
        self.watches[lits[0].index()].push(Watch { blocker: lits[1], tagged });
        self.watches[lits[1].index()].push(Watch { blocker: lits[0], tagged });
        clause
    }

    /// Propagates to a fixpoint or a false clause, and adds the watches that it visits to `work`.
    pub fn propagate(&mut self, trail: &mut Trail, work: &mut usize) -> Option<ClauseId> {
        while let Some(&lit) = trail.lits.get(trail.propagated) {
            trail.propagated += 1;
            let mut watches = std::mem::take(&mut self.watches[(!lit).index()]);
            *work += 1 + watches.len();
            let conflict = self.visit(!lit, &mut watches, trail);
            self.watches[(!lit).index()] = watches;
            if conflict.is_some() {
                return conflict;
            }
        }
        None
    }

    #[inline]
    fn visit(&mut self, falsified: Lit, watches: &mut Vec<Watch>, trail: &mut Trail) -> Option<ClauseId> {
        let (mut kept, mut next) = (0, 0);
        let mut conflict = None;
        while let Some(&(mut watch)) = watches.get(next) {
            next += 1;
            if !trail.is_true(watch.blocker) {
                let at = (watch.tagged >> 1) as usize;
                if watch.tagged & 1 == 0 {
                    let length = self.arena[at].index();
                    let lits = &mut self.arena[at + HEADER..at + HEADER + length];
                    let other = Lit::from_index(lits[0].index() ^ lits[1].index() ^ falsified.index());
                    watch.blocker = other;
                    if !trail.is_true(other)
                        && let Some(free) = lits[2..].iter().position(|&lit| !trail.is_false(lit))
                    {
                        (lits[0], lits[1], lits[free + 2]) = (other, lits[free + 2], falsified);
                        self.watches[lits[1].index()].push(watch);
                        continue;
                    }
                }
                match trail.value(watch.blocker) {
                    None => trail.assign(watch.blocker, Reason::Clause(ClauseId::new(at))),
                    Some(false) => conflict = Some(ClauseId::new(at)),
                    Some(true) => {}
                }
            }
            watches[kept] = watch;
            kept += 1;
            if conflict.is_some() {
                break;
            }
        }
        watches.drain(kept..next);
        conflict
    }

    /// Drops satisfied clauses and false literals, and with `forget` the worse half of the learned clauses.
    /// The trail is at a fixpoint of level 0, where reasons are never read, so clauses may move.
    pub fn collect(&mut self, trail: &Trail, forget: bool) {
        let mut live = Vec::new();
        let mut doubtful = Vec::new();
        let mut at = 0;
        while at < self.arena.len() {
            let lits = self.lits(ClauseId::new(at));
            let (glue, used) = (self.arena[at + GLUE].index(), self.arena[at + USED].index() == 1);
            if !lits.iter().any(|&lit| trail.is_true(lit)) {
                if !forget || glue <= CORE_GLUE || (used && glue <= MIDDLE_GLUE) {
                    live.push(at);
                } else {
                    doubtful.push((!used, glue, lits.len(), at));
                }
            }
            at += HEADER + lits.len();
        }
        doubtful.sort_unstable();
        live.extend(doubtful[..doubtful.len() / 2].iter().map(|&(.., at)| at));
        live.sort_unstable();

        let old = std::mem::take(&mut self.arena);
        self.watches.iter_mut().for_each(Vec::clear);
        let mut lits = Vec::new();
        for at in live {
            lits.clear();
            lits.extend(old[at + HEADER..][..old[at].index()].iter().filter(|&&lit| !trail.is_false(lit)));
            let clause = self.attach(&lits, old[at + GLUE].index().min(lits.len()));
            if !forget {
                self.arena[clause.index() + USED] = old[at + USED];
            }
        }
    }
}
