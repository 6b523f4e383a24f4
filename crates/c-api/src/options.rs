//! Z3's parameters: those that count here, those that are refused, and the many that only tune Z3.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use base::Set;
use ropewalk::{Limits, Session};

use crate::context::lock;
use crate::error::{Code, Result};

/// The name, the `Z3_param_kind`, the default and the meaning of each parameter that counts.
pub const DESCRIPTIONS: [(&str, u32, &str, &str); 7] = [
    ("timeout", 0, "4294967295", "the milliseconds that a query may take"),
    ("rlimit", 0, "0", "the steps that a query may take, each of some tens of nanoseconds"),
    ("max_memory", 0, "4294967295", "the megabytes that the process may hold"),
    ("model_seed", 0, "0", "picks among the models, which with 0 are short and plain"),
    ("priority", 3, "lex", "lex optimises the objectives in order, and box each on its own"),
    ("ctrl_c", 1, "true", "whether SIGINT ends a query"),
    ("shortest_model", 1, "false", "whether to find a model whose strings have the least total length"),
];

/// Parameters that many programs set, and that ask for nothing else than what happens anyway, or only tune Z3.
const IDLE: &str = "auto_config core.minimize debug_ref_count dump_models ematching logic mbqi model model.compact \
    model.completion model_validate proof random_seed relevancy seed smtlib2_compliant solver2_timeout threads trace type_check \
    unsat_core verbose well_sorted_check";

pub static WARNS: AtomicBool = AtomicBool::new(true);
pub static GLOBAL: LazyLock<Mutex<Options>> = LazyLock::new(Mutex::default);
static WARNED_OF: LazyLock<Mutex<Set<String>>> = LazyLock::new(Mutex::default);

/// Each parameter that was set, by its name without a module if it counts here.
#[derive(Clone, Default)]
pub struct Options {
    values: Vec<(String, String)>,
    /// Why no query can be answered, where a parameter was refused by a call that cannot fail.
    pub refusal: Option<String>,
}

pub fn normal_name(name: &str) -> String {
    let name = name.trim_start_matches(':').to_lowercase().replace('-', "_");
    let bare = ["smt.", "sat.", "solver.", "opt."]
        .iter()
        .find_map(|module| name.strip_prefix(module))
        .unwrap_or(&name);
    match bare {
        "memory_max_size" => "max_memory".into(),
        _ if DESCRIPTIONS.iter().any(|known| known.0 == bare)
            || IDLE.split_whitespace().any(|idle| idle == bare) =>
        {
            bare.into()
        }
        _ => name,
    }
}

/// A session knows the parameters that change what a formula means.
fn judge_foreign(name: &str, value: &str) -> Result<()> {
    let word = |text: &str| text.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "_");
    let ask = |module: &str| {
        let mut session = Session::new();
        let reply = session.run(format!("(set-option :{module}{} {})", word(name), word(value)));
        (reply.is_ok_and(|reply| reply.is_empty()), session.take_warning().is_none())
    };
    // A solver takes the names of its modules bare.
    let answers = [ask(""), ask("smt."), ask("rewriter.")];
    let has_module = ["smt.", "rewriter."].iter().any(|module| name.starts_with(module));
    if !answers[1].0 || !answers[2].0 || (!answers[0].0 && (has_module || name == "encoding")) {
        return Err(Code::InvalidArgument
            .says(format!("{name}={value} is not supported, and would change what a query means")));
    }
    let is_known = answers.contains(&(true, true)) || name.starts_with("pp.");
    if !is_known && WARNS.load(Relaxed) && lock(&WARNED_OF).insert(name.into()) {
        eprintln!("ropewalk: the parameter {name} is ignored");
    }
    Ok(())
}

impl Options {
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let name = normal_name(name);
        let wanted = match DESCRIPTIONS.iter().find(|known| known.0 == name).map(|known| known.1) {
            Some(0) if value.parse::<u64>().is_err() => "a whole number",
            Some(1) if value.parse::<bool>().is_err() => "true or false",
            Some(3) if !matches!(value, "lex" | "box") => "lex or box",
            Some(_) => "",
            None if IDLE.split_whitespace().any(|idle| idle == name) => "",
            None => judge_foreign(&name, value).map(|()| "")?,
        };
        if !wanted.is_empty() {
            return Err(
                Code::InvalidArgument.says(format!("the parameter {name} takes {wanted}, not {value}"))
            );
        }
        self.values.retain(|entry| entry.0 != name);
        self.values.push((name, value.into()));
        Ok(())
    }

    /// For a call that has no context to report to.
    pub fn set_or_refuse_queries(&mut self, name: &str, value: &str) {
        if name.eq_ignore_ascii_case("warning") {
            WARNS.store(value != "false", Relaxed);
        } else if let Err(error) = self.set(name, value) {
            eprintln!("ropewalk: {}", error.message);
            self.refusal = Some(error.message);
        }
    }

    /// These, and where they say nothing, the others.
    pub fn over(&self, others: &Self) -> Self {
        let inherited = others.values.iter().filter(|entry| self.values.iter().all(|own| own.0 != entry.0));
        Self {
            values: self.values.iter().chain(inherited).cloned().collect(),
            refusal: self.refusal.clone().or(others.refusal.clone()),
        }
    }

    /// The value or the default of a parameter, by its normal name.
    pub fn get(&self, name: &str) -> Option<&str> {
        let own = self.values.iter().find(|entry| entry.0 == name).map(|entry| &*entry.1);
        own.or_else(|| DESCRIPTIONS.iter().find(|known| known.0 == name).map(|known| known.2))
            .or((name == "verbose").then_some("0"))
    }

    pub fn number(&self, name: &str) -> u64 {
        self.get(name).and_then(|value| value.parse().ok()).unwrap_or(0)
    }

    pub fn limits(&self) -> Limits {
        let limit =
            |name| Some(self.number(name)).filter(|&limit| limit != 0 && limit != u64::from(u32::MAX));
        let mut limits = Limits::new();
        if let Some(milliseconds) = limit("timeout") {
            limits = limits.time(Duration::from_millis(milliseconds));
        }
        if let Some(steps) = limit("rlimit") {
            limits = limits.effort(steps);
        }
        if let Some(megabytes) = limit("max_memory") {
            limits = limits.memory(usize::try_from(megabytes.saturating_mul(1 << 20)).unwrap_or(usize::MAX));
        }
        limits
    }
}
