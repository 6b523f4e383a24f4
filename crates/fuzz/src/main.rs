//! The fuzzer's command line: runs a range of seeds, writes each shrunk failure to a file, and prints the counts.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Instant;

use clap::Parser;
use ropewalk_fuzz::{Finding, Judge, Outcome, PROFILES, Peer, Problem, Profile, Session};
use solver::Audit;

/// Problems that one process of a peer is asked about.
const BATCH: usize = 200;
/// Solver runs that shrinking may take. An `unknown` uses all its ticks on each, and a dispute starts a peer
/// for each, so those get fewer.
const SHRINK_ATTEMPTS: usize = 3000;
const SHRINK_ATTEMPTS_OF_UNKNOWN: usize = 200;

/// Tests the solver on random formulas. The exit status is 1 if it fails on any.
#[derive(Parser)]
struct Flags {
    /// The number of formulas or sessions, which the profiles share
    #[arg(short = 'n', long, default_value_t = 10_000)]
    count: u64,
    /// The first seed. A seed and a profile give the same formula every time
    #[arg(short, long, default_value_t = 0)]
    seed: u64,
    /// The kinds of formula, separated by commas [default: all]
    #[arg(short, long, value_delimiter = ',', value_parser = PROFILES.iter().map(|p| p.name).collect::<Vec<_>>())]
    profile: Vec<String>,
    /// The solver's budget for one query
    #[arg(long, default_value_t = Judge::default().ticks)]
    ticks: u64,
    /// The values that brute force tries against an unsat
    #[arg(long, default_value_t = Judge::default().evaluations)]
    evaluations: usize,
    /// Also check the first few uses of each rule by enumeration
    #[arg(long)]
    audit: bool,
    /// Also check every use of each rule by enumeration
    #[arg(long)]
    audit_all: bool,
    /// Stop after this many seconds
    #[arg(long)]
    seconds: Option<u64>,
    /// Run sequences of push, pop, assert and check instead of single formulas
    #[arg(long, conflicts_with_all = ["peers", "unknowns", "print"])]
    sessions: bool,
    /// Make the sessions long enough for models to be repaired
    #[arg(long, requires = "sessions")]
    long: bool,
    /// Also compare with Z3 and cvc5, if they are on the path
    #[arg(long)]
    peers: bool,
    /// Also shrink and write the formulas that get unknown
    #[arg(long)]
    unknowns: bool,
    /// Print each formula before solving it, to find one that aborts or hangs
    #[arg(long)]
    print: bool,
    /// The most files for one outcome in one profile
    #[arg(long, default_value_t = 3)]
    keep: usize,
    /// The folder for the files
    #[arg(short, long, default_value = "target/fuzz")]
    out: PathBuf,
}

struct Case {
    profile: &'static Profile,
    seed: u64,
}

struct Campaign {
    flags: Flags,
    judge: Judge,
    /// By profile and outcome.
    counts: BTreeMap<&'static str, BTreeMap<String, usize>>,
    failures: usize,
    /// The problems that the peers have not seen yet.
    batch: Vec<(Case, Problem)>,
}

impl Campaign {
    /// Counts one outcome, and says whether a file is still wanted for it.
    fn count(&mut self, case: &Case, label: String) -> bool {
        let count = self.counts.entry(case.profile.name).or_default().entry(label).or_default();
        *count += 1;
        *count <= self.flags.keep
    }

    fn record(&mut self, case: &Case, outcome: &Outcome) -> bool {
        self.failures += usize::from(outcome.is_failure());
        let is_wanted = outcome.is_failure() || self.flags.unknowns && matches!(outcome, Outcome::Unknown(_));
        self.count(case, outcome.to_string()) && is_wanted
    }

    fn write(&self, Case { profile, seed }: &Case, label: &str, script: &str) -> io::Result<()> {
        let kind = label.split(':').next().unwrap_or(label);
        let path = self.flags.out.join(format!("{kind}-{}-{seed}.smt2", profile.name));
        std::fs::create_dir_all(&self.flags.out)?;
        std::fs::write(&path, format!("; {label} (profile {}, seed {seed})\n{script}", profile.name))?;
        println!("{}: {label}", path.display());
        Ok(())
    }

    fn report(&mut self, case: &Case, problem: &mut Problem, outcome: &Outcome) -> io::Result<()> {
        if !self.record(case, outcome) {
            return Ok(());
        }
        let attempts = if outcome.is_failure() { SHRINK_ATTEMPTS } else { SHRINK_ATTEMPTS_OF_UNKNOWN };
        problem.shrink(attempts, |smaller| self.judge.examine(smaller) == *outcome);
        self.write(case, &outcome.to_string(), &problem.script_for(outcome))
    }

    fn formula(&mut self, case: Case) -> io::Result<()> {
        let mut problem = Problem::generate(case.profile, case.seed);
        if self.flags.print {
            println!("; profile {}, seed {}\n{}", case.profile.name, case.seed, problem.script());
        }
        let outcome = self.judge.examine(&mut problem);
        self.report(&case, &mut problem, &outcome)?;
        if self.flags.peers && is_settled(&outcome, &problem) {
            self.batch.push((case, problem));
        }
        if self.batch.len() < BATCH { Ok(()) } else { self.consult_peers() }
    }

    fn consult_peers(&mut self) -> io::Result<()> {
        let mut batch = std::mem::take(&mut self.batch);
        for peer in if batch.is_empty() { Vec::new() } else { Peer::installed() } {
            let findings =
                peer.review(&mut batch.iter_mut().map(|entry| &mut entry.1).collect::<Vec<_>>())?;
            for ((case, problem), finding) in batch.iter_mut().zip(findings) {
                let label = format!("{}-{finding:?}", peer.name).to_lowercase();
                match (finding, self.count(case, label.clone())) {
                    (Finding::Solved, _) => self.report(case, problem, &Outcome::WrongUnsat)?,
                    (Finding::Disputes | Finding::Claims, true) => {
                        problem.shrink(SHRINK_ATTEMPTS_OF_UNKNOWN, |smaller| {
                            is_settled(&self.judge.judge(smaller), smaller)
                                && peer.review(&mut [smaller]).is_ok_and(|findings| findings == [finding])
                        });
                        self.write(case, &label, &problem.script())?;
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn session(&mut self, case: Case) -> io::Result<()> {
        let mut session = if self.flags.long { Session::long } else { Session::new }(case.profile, case.seed);
        let outcome = session.run(&self.judge);
        if !self.record(&case, &outcome) {
            return Ok(());
        }
        session.shrink(&self.judge, &outcome);
        self.write(&case, &format!("session-{outcome}"), &session.script)
    }

    fn run(&mut self) -> io::Result<()> {
        let is_chosen =
            |name| self.flags.profile.is_empty() || self.flags.profile.iter().any(|chosen| chosen == name);
        let profiles: Vec<&Profile> = PROFILES.iter().filter(|profile| is_chosen(profile.name)).collect();
        if self.flags.peers && Peer::installed().is_empty() {
            return Err(io::Error::other("neither z3 nor cvc5 is on the path"));
        }
        let (start, mut done) = (Instant::now(), 0);
        while done < self.flags.count
            && self.flags.seconds.is_none_or(|most| start.elapsed().as_secs() < most)
        {
            let case = Case {
                profile: profiles[done as usize % profiles.len()],
                seed: self.flags.seed.wrapping_add(done),
            };
            if self.flags.sessions { self.session(case) } else { self.formula(case) }?;
            done += 1;
        }
        self.consult_peers()?;
        for (profile, counts) in &self.counts {
            let counts: Vec<String> =
                counts.iter().map(|(label, count)| format!("{count} {label}")).collect();
            println!("{profile:13} {}", counts.join(", "));
        }
        println!("{} failures in {done}, {:.1} s", self.failures, start.elapsed().as_secs_f64());
        Ok(())
    }
}

/// Whether there is a solution or a refutation for a peer to check.
fn is_settled(outcome: &Outcome, problem: &Problem) -> bool {
    !outcome.is_failure()
        && (problem.solution.is_some() || matches!(outcome, Outcome::Unsat | Outcome::Verified))
}

/// Shrinking repeats a panic many times, so each place is shown only once.
fn show_panics_once() {
    let (show, seen) = (std::panic::take_hook(), Mutex::new(BTreeSet::new()));
    std::panic::set_hook(Box::new(move |panic| {
        if seen.lock().is_ok_and(|mut seen| seen.insert(panic.location().map(ToString::to_string))) {
            show(panic);
        }
    }));
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    let audit = if flags.audit_all { Some(Audit::Every) } else { flags.audit.then_some(Audit::Sample) };
    let judge = Judge { ticks: flags.ticks, evaluations: flags.evaluations, audit };
    let mut campaign = Campaign { flags, judge, counts: BTreeMap::new(), failures: 0, batch: Vec::new() };
    show_panics_once();
    match campaign.run() {
        Ok(()) => ExitCode::from(u8::from(campaign.failures > 0)),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
