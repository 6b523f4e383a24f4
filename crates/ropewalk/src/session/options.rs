//! `set-option` and `get-option`.

use std::time::Duration;

use solver::SWITCHES;

use super::foreign::{Foreign, classify};
use super::{Reply, Session};
use crate::context::{Settings, resident_bytes};

/// The most that `longest_literal` may be, since no limit stops the printing of a literal midway.
const LONGEST_PRINTABLE: usize = 1 << 26;

/// Options that ask for what Ropewalk always does.
const ALWAYS_ON: [&str; 9] = [
    "produce-models",
    "produce-proofs",
    "proof",
    "produce-assignments",
    "produce-assertions",
    "interactive-mode",
    "incremental",
    "model",
    "strings-exp",
];

#[derive(Clone)]
pub(crate) struct Options {
    pub print_success: bool,
    pub cores: bool,
    pub unsat_assumptions: bool,
    /// Print the model after each `sat`.
    pub dump_models: bool,
    /// A longer string is printed with `str.repeat`.
    pub longest_literal: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            print_success: false,
            cores: false,
            unsat_assumptions: false,
            dump_models: false,
            longest_literal: 1 << 20,
        }
    }
}

/// Everything that can be chosen before a session starts.
#[derive(Clone, Default)]
pub(crate) struct Config {
    pub settings: Settings,
    pub options: Options,
    pub c_escapes: bool,
}

impl Options {
    pub fn set_longest_literal(&mut self, length: u64) -> Result<(), String> {
        let printable = usize::try_from(length).ok().filter(|&length| length <= LONGEST_PRINTABLE);
        self.longest_literal = printable.ok_or_else(|| {
            format!("a literal of more than {LONGEST_PRINTABLE} characters is too long to print")
        })?;
        Ok(())
    }
}

/// Why an option was not set.
pub(crate) enum Refusal {
    /// Ropewalk has no option of that name.
    Absent,
    /// What the option takes instead of this value.
    Takes(String),
}

fn switch<'a>(settings: &'a mut Settings, options: &'a mut Options, name: &str) -> Option<&'a mut bool> {
    Some(match name {
        "print-success" => &mut options.print_success,
        "produce-unsat-cores" | "unsat-core" => &mut options.cores,
        "produce-unsat-assumptions" => &mut options.unsat_assumptions,
        "dump-models" => &mut options.dump_models,
        "global-declarations" | "global-decls" => &mut settings.global_declarations,
        _ => (SWITCHES.iter().find(|switch| switch.name == name)?.field)(&mut settings.solver),
    })
}

fn is_time_limit(name: &str) -> bool {
    matches!(name, "timeout" | "tlimit-per" | "solver.timeout" | "smt.timeout")
}

fn is_seed(name: &str) -> bool {
    matches!(name, "random-seed" | "seed" | "smt.random-seed" | "sat.random-seed")
}

fn is_effort_limit(name: &str) -> bool {
    matches!(name, "reproducible-resource-limit" | "rlimit" | "rlimit-per" | "smt.rlimit")
}

/// Sets an option, for `set-option` and for Z3's `name=value` alike. The name is spelled with `-`.
pub(crate) fn set(
    settings: &mut Settings,
    options: &mut Options,
    name: &str,
    value: &str,
) -> Result<(), Refusal> {
    if let Some(switch) = switch(settings, options, name) {
        *switch = value.parse().map_err(|_| Refusal::Takes("true or false".into()))?;
        return Ok(());
    }
    let number = || value.parse::<u64>().map_err(|_| Refusal::Takes("a numeral".into()));
    let limit = || number().map(|limit| Some(limit).filter(|&limit| limit != 0));
    let limits = &mut settings.limits;
    match (name, value) {
        _ if is_time_limit(name) => limits.time = limit()?.map(Duration::from_millis),
        _ if is_effort_limit(name) => limits.ticks = limit()?,
        _ if is_seed(name) => settings.seed = number()?,
        ("opt.priority", "lex" | "box") => settings.independent_objectives = value == "box",
        ("opt.priority", _) => return Err(Refusal::Takes("lex or box".into())),
        ("memory-max-size", _) => {
            let bytes = limit()?.and_then(|megabytes| usize::try_from(megabytes).ok()?.checked_mul(1 << 20));
            limits.memory.get_or_insert((0, resident_bytes)).0 = bytes.unwrap_or(usize::MAX);
        }
        ("max-literal", _) => options.set_longest_literal(number()?).map_err(|_| {
            Refusal::Takes(format!("at most {LONGEST_PRINTABLE}, as more is too long to print"))
        })?,
        ("regular-output-channel", "stdout") => {}
        _ if ALWAYS_ON.contains(&name) => {}
        _ => return Err(Refusal::Absent),
    }
    Ok(())
}

impl Session {
    pub(super) fn set_option(&mut self, keyword: &str, value: &str) -> Result<Reply, String> {
        let name = keyword.replace('_', "-");
        match set(&mut self.context.settings, &mut self.options, &name, value) {
            Ok(()) => {}
            Err(Refusal::Takes(wanted)) => return Err(format!(":{keyword} takes {wanted}")),
            Err(Refusal::Absent) => match classify(&name, value) {
                Foreign::Idle => {}
                Foreign::Tuning => {
                    _ = self.warnings.insert(format!("the unknown option :{keyword} is ignored"))
                }
                Foreign::Contrary | Foreign::Unknown => return Ok(Reply::Unsupported),
            },
        }
        Ok(Reply::Success)
    }

    pub(super) fn get_option(&mut self, keyword: &str) -> Reply {
        let name = keyword.replace('_', "-");
        if let Some(switch) = switch(&mut self.context.settings, &mut self.options, &name) {
            return Reply::Text(switch.to_string());
        }
        let limits = &self.context.settings.limits;
        Reply::Text(match (name.as_str(), limits.memory) {
            _ if is_time_limit(&name) => limits.time.unwrap_or_default().as_millis().to_string(),
            _ if is_effort_limit(&name) => limits.ticks.unwrap_or_default().to_string(),
            ("memory-max-size", None | Some((usize::MAX, _))) | ("verbosity", _) => "0".into(),
            ("memory-max-size", Some((most, _))) => (most >> 20).to_string(),
            _ if is_seed(&name) => self.context.settings.seed.to_string(),
            ("opt.priority", _) => {
                if self.context.settings.independent_objectives { "box" } else { "lex" }.into()
            }
            ("max-literal", _) => self.options.longest_literal.to_string(),
            ("regular-output-channel", _) => "\"stdout\"".into(),
            ("diagnostic-output-channel", _) => "\"stderr\"".into(),
            (name, _) if ALWAYS_ON.contains(&name) => "true".into(),
            _ => return Reply::Unsupported,
        })
    }
}
