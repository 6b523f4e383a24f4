//! `set-option` and `get-option`.

use std::time::Duration;

use solver::SWITCHES;

use super::{Reply, Session};
use crate::context::Settings;

/// The most that `longest_literal` may be, since a reply is built in memory.
const LONGEST_PRINTABLE: usize = 1 << 26;

/// Options that ask for what Ropewalk always does.
const ALWAYS_ON: [&str; 7] = [
    "produce-models",
    "produce-assignments",
    "produce-assertions",
    "interactive-mode",
    "incremental",
    "model",
    "strings-exp",
];

/// Options that tune another solver, or that change nothing in one that is deterministic and quiet.
const IGNORED: [&str; 9] = [
    "random-seed",
    "seed",
    "verbosity",
    "diagnostic-output-channel",
    "auto-config",
    "strings-fmf",
    "smtlib2-compliant",
    "print-warning",
    "model-validate",
];
const IGNORED_MODULES: [&str; 6] = ["smt.", "sat.", "pp.", "model.", "rewriter.", "parallel."];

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

impl Session {
    fn switch(&mut self, name: &str) -> Option<&mut bool> {
        Some(match name {
            "print-success" => &mut self.options.print_success,
            "produce-unsat-cores" | "unsat-core" => &mut self.options.cores,
            "produce-unsat-assumptions" => &mut self.options.unsat_assumptions,
            "dump-models" => &mut self.options.dump_models,
            "global-declarations" | "global-decls" => &mut self.context.settings.global_declarations,
            _ => {
                (SWITCHES.iter().find(|switch| switch.name == name)?.field)(&mut self.context.settings.solver)
            }
        })
    }

    pub(super) fn set_option(&mut self, keyword: &str, value: &str) -> Result<Reply, String> {
        let name = keyword.replace('_', "-");
        if let Some(switch) = self.switch(&name) {
            *switch = value.parse().map_err(|_| format!(":{keyword} takes true or false"))?;
            return Ok(Reply::Success);
        }
        let number = || value.parse::<u64>().map_err(|_| format!(":{keyword} takes a numeral"));
        let limit = || number().map(|limit| Some(limit).filter(|&limit| limit != 0));
        let limits = &mut self.context.settings.limits;
        match (name.as_str(), value, &mut limits.memory) {
            ("timeout" | "tlimit-per", ..) => limits.time = limit()?.map(Duration::from_millis),
            ("reproducible-resource-limit", ..) => limits.ticks = limit()?,
            ("memory-max-size", _, Some((most, _))) => {
                *most = limit()?
                    .and_then(|megabytes| usize::try_from(megabytes).ok()?.checked_mul(1 << 20))
                    .unwrap_or(usize::MAX);
            }
            ("max-literal", ..) => self.options.set_longest_literal(number()?)?,
            ("regular-output-channel", "stdout", _) | ("produce-proofs", "false", _) => {}
            (name, ..) if ALWAYS_ON.contains(&name) || IGNORED.contains(&name) => {}
            (name, ..) if IGNORED_MODULES.iter().any(|module| name.starts_with(module)) => {}
            _ => return Ok(Reply::Unsupported),
        }
        Ok(Reply::Success)
    }

    pub(super) fn get_option(&mut self, keyword: &str) -> Reply {
        let name = keyword.replace('_', "-");
        if let Some(switch) = self.switch(&name) {
            return Reply::Text(switch.to_string());
        }
        let limits = &self.context.settings.limits;
        Reply::Text(match (name.as_str(), limits.memory) {
            ("timeout" | "tlimit-per", _) => limits.time.unwrap_or_default().as_millis().to_string(),
            ("reproducible-resource-limit", _) => limits.ticks.unwrap_or_default().to_string(),
            ("memory-max-size", Some((usize::MAX, _))) | ("random-seed" | "verbosity", _) => "0".into(),
            ("memory-max-size", Some((most, _))) => (most >> 20).to_string(),
            ("max-literal", _) => self.options.longest_literal.to_string(),
            ("regular-output-channel", _) => "\"stdout\"".into(),
            ("diagnostic-output-channel", _) => "\"stderr\"".into(),
            ("produce-proofs", _) => "false".into(),
            (name, _) if ALWAYS_ON.contains(&name) => "true".into(),
            _ => return Reply::Unsupported,
        })
    }
}
