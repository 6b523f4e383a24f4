//! Obligations, and the literals that are needed to meet them.
//!
//! Invariant: every needed literal is true. An obligation whose guards are all needed is met, or waits in
//! `choices`, or will be found by `expand`. All progress is five counters, which backtracking restores.

use base::Lit;

use crate::trail::Trail;

const END: u32 = u32::MAX;

/// Guards and then options, as offsets into `Agenda::lits`.
#[derive(Clone, Copy)]
struct Obligation {
    guards: u32,
    options: u32,
    end: u32,
}

/// One entry in the list of the obligations that a literal guards.
struct Link {
    obligation: u32,
    next: u32,
}

#[derive(Clone, Copy, Default)]
struct Progress {
    /// The obligations that were checked against the literals needed before them.
    scanned: usize,
    /// The needed literals whose obligations were checked.
    expanded: usize,
    /// The choices that are met.
    chosen: usize,
}

#[derive(Default)]
pub struct Agenda {
    lits: Vec<Lit>,
    obligations: Vec<Obligation>,
    links: Vec<Link>,
    /// The first and last link of each literal.
    guarded: Vec<(u32, u32)>,
    is_needed: Vec<bool>,
    needed: Vec<Lit>,
    choices: Vec<Obligation>,
    progress: Progress,
    frames: Vec<(Progress, usize, usize)>,
}

impl Agenda {
    pub fn new_var(&mut self) {
        self.guarded.extend([(END, END); 2]);
        self.is_needed.extend([false; 2]);
    }

    pub fn add(&mut self, guards: &[Lit], options: &[Lit]) {
        for guard in guards {
            let link = self.links.len() as u32;
            self.links.push(Link { obligation: self.obligations.len() as u32, next: END });
            let (first, last) = &mut self.guarded[guard.index()];
            match std::mem::replace(last, link) {
                END => *first = link,
                previous => self.links[previous as usize].next = link,
            }
        }
        let start = self.lits.len() as u32;
        self.lits.extend_from_slice(guards);
        self.lits.extend_from_slice(options);
        let end = self.lits.len() as u32;
        self.obligations.push(Obligation { guards: start, options: start + guards.len() as u32, end });
    }

    pub fn needed(&self) -> &[Lit] {
        &self.needed
    }

    pub fn is_needed(&self, lit: Lit) -> bool {
        self.is_needed[lit.index()]
    }

    pub fn need(&mut self, lit: Lit) {
        if !std::mem::replace(&mut self.is_needed[lit.index()], true) {
            self.needed.push(lit);
        }
    }

    pub fn push_level(&mut self) {
        self.frames.push((self.progress, self.needed.len(), self.choices.len()));
    }

    pub fn backtrack(&mut self, level: usize) {
        let (progress, needed, choices) = self.frames[level];
        self.frames.truncate(level);
        self.progress = progress;
        self.choices.truncate(choices);
        for lit in self.needed.drain(needed..) {
            self.is_needed[lit.index()] = false;
        }
    }

    /// Meets the obligations that leave no choice, and queues the others.
    pub fn expand(&mut self, trail: &Trail, work: &mut usize) {
        // The links skip what the scan has yet to reach, so that little is queued twice.
        loop {
            if let Some(&lit) = self.needed.get(self.progress.expanded) {
                self.progress.expanded += 1;
                let mut link = self.guarded[lit.index()].0;
                while let Some(&Link { obligation, next }) = self.links.get(link as usize)
                    && (obligation as usize) < self.progress.scanned
                {
                    self.activate(self.obligations[obligation as usize], trail);
                    *work += 1;
                    link = next;
                }
            } else if let Some(&obligation) = self.obligations.get(self.progress.scanned) {
                self.progress.scanned += 1;
                self.activate(obligation, trail);
                *work += 1;
            } else {
                return;
            }
        }
    }

    /// Meets obligations with true literals, and returns the guards and options of the first that has none.
    pub fn next_open(
        &mut self,
        trail: &Trail,
        is_preferred: impl Fn(Lit) -> bool,
        work: &mut usize,
    ) -> Option<(&[Lit], &[Lit])> {
        loop {
            self.expand(trail, work);
            let obligation = *self.choices.get(self.progress.chosen)?;
            let options = self.options(obligation);
            *work += options.len();
            let true_options = options.iter().copied().filter(|&lit| trail.is_true(lit));
            let Some(best) = true_options
                .min_by_key(|&lit| (!self.is_needed(lit), !is_preferred(lit), trail.level_of(lit)))
            else {
                return Some((self.guards(obligation), self.options(obligation)));
            };
            self.need(best);
            self.progress.chosen += 1;
        }
    }

    fn activate(&mut self, obligation: Obligation, trail: &Trail) {
        if self.guards(obligation).iter().all(|&guard| self.is_needed(guard)) {
            match *self.options(obligation) {
                [only] if trail.is_true(only) => self.need(only),
                _ => self.choices.push(obligation),
            }
        }
    }

    fn guards(&self, obligation: Obligation) -> &[Lit] {
        &self.lits[obligation.guards as usize..obligation.options as usize]
    }

    fn options(&self, obligation: Obligation) -> &[Lit] {
        &self.lits[obligation.options as usize..obligation.end as usize]
    }
}
