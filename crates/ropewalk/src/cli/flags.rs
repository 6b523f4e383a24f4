//! The arguments: our own flags, and those that clients pass to Z3 and cvc5.
//!
//! Z3's forms (`-in`, `-T:5`, `key=value`) fit no argument parser's grammar, and a table that is built
//! on every start would cost a small query a noticeable share of its time.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use solver::{Options, SWITCHES};

use super::dump::Dump;
use super::{has_script_extension, is_script};
use crate::session::{Config, Foreign, IDLE, Refusal, classify, set_option};

const HELP: &str = include_str!("help.txt");

/// What a batch passes to its children. It is not for users.
pub(super) const CHILD_FLAG: &str = "--batch-child";

pub(super) enum Request {
    Solve(Box<Solve>),
    Batch(Batch),
    Print(String),
}

#[derive(Default)]
pub(super) struct Solve {
    /// Standard input if there is none.
    pub input: Option<PathBuf>,
    pub config: Config,
    pub megabytes: Option<u64>,
    pub dump: Option<Dump>,
    /// Where the certificate of the last `unsat` goes.
    pub certificate: Option<PathBuf>,
    pub certify: bool,
    /// How many models each `sat` prints, if that is more than one.
    pub models: u64,
    pub stats: bool,
    pub in_batch: bool,
    pub quiet: bool,
    /// About flags that are ignored.
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub(super) struct Batch {
    pub paths: Vec<PathBuf>,
    pub jobs: Option<usize>,
    pub timeout: Option<Duration>,
    /// The folder for the certificates.
    pub certificates: Option<PathBuf>,
    pub certify: bool,
    pub quiet: bool,
    pub warnings: Vec<String>,
    /// The flags that each file is solved with.
    pub forwarded: Vec<String>,
}

/// One flag, and the arguments after it from which it may take a value.
pub(super) struct Flag<'a> {
    name: &'a str,
    attached: Option<&'a str>,
    rest: &'a mut dyn Iterator<Item = OsString>,
    /// The value, once it has been asked for.
    taken: Option<String>,
}

impl<'a> Flag<'a> {
    pub fn new(
        name: &'a str,
        attached: Option<&'a str>,
        rest: &'a mut dyn Iterator<Item = OsString>,
    ) -> Self {
        Self { name, attached, rest, taken: None }
    }

    /// Refuses a value that nothing asked for.
    pub fn finish(self) -> Result<(), String> {
        self.attached.map_or(Ok(()), |_| Err(format!("{} takes no value", self.name)))
    }

    pub fn text(&mut self) -> Result<&str, String> {
        let value = self.attached.take().map(OsString::from).or_else(|| self.rest.next());
        let value = value.ok_or_else(|| format!("{} needs a value", self.name))?;
        Ok(self
            .taken
            .insert(value.into_string().map_err(|_| format!("{} needs a value in UTF-8", self.name))?))
    }

    pub fn path(&mut self) -> Result<PathBuf, String> {
        let value = self.attached.take().map(OsString::from).or_else(|| self.rest.next());
        let value = value.filter(|value| !value.is_empty() && !value.as_encoded_bytes().starts_with(b"-"));
        value.map(PathBuf::from).ok_or_else(|| format!("{} needs a path", self.name))
    }

    pub fn parsed<T>(&mut self, wanted: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T, String> {
        let (name, text) = (self.name, self.text()?);
        parse(text).ok_or_else(|| format!("{name} takes {wanted}, not '{text}'"))
    }

    pub fn number(&mut self) -> Result<u64, String> {
        self.parsed("a whole number", |text| text.parse().ok())
    }

    /// A time in `unit` seconds unless it names its own unit. Zero means no limit.
    pub fn time(&mut self, unit: f64) -> Result<Option<Duration>, String> {
        let time = self.parsed("a time such as 10, 2.5s or 300ms", |text| {
            let mut units = [("ms", 1e-3), ("s", 1.0), ("", unit)].into_iter();
            let (number, unit) = units.find_map(|(suffix, unit)| Some((text.strip_suffix(suffix)?, unit)))?;
            Duration::try_from_secs_f64(number.parse::<f64>().ok()? * unit).ok()
        })?;
        Ok(Some(time).filter(|time| !time.is_zero()))
    }

    /// Whether the version of SMT-LIB has the escapes of C.
    pub fn language(&mut self) -> Result<bool, String> {
        self.parsed("smt2.6 or smt2.5", |text| {
            match text.strip_prefix("smtlib").or(text.strip_prefix("smt"))? {
                "" | "2" | "2.6" | "2.7" => Some(false),
                "2.0" | "2.5" => Some(true),
                _ => None,
            }
        })
    }

    fn truth(&mut self) -> Result<bool, String> {
        self.parsed("true or false", |text| text.parse().ok())
    }
}

pub(super) fn parse(args: impl Iterator<Item = OsString>) -> Result<Request, String> {
    let mut args = args.peekable();
    let mut batch = args.next_if(|first| first == "batch").map(|_| Batch::default());
    let (mut solve, mut paths) = (Solve::default(), Vec::new());
    while let Some(arg) = args.next() {
        if arg == "--" {
            paths.extend(args.by_ref().map(PathBuf::from));
            break;
        }
        let Some((name, attached)) = arg.to_str().and_then(split_flag) else {
            paths.push(arg.into());
            continue;
        };
        let mut flag = Flag::new(name, attached, &mut args);
        match (name, &mut batch) {
            ("-h" | "--help", _) => return Ok(Request::Print(help())),
            ("-V" | "--version" | "-version", _) => {
                return Ok(Request::Print(format!("ropewalk {}", env!("CARGO_PKG_VERSION"))));
            }
            ("-j" | "--jobs", Some(batch)) => {
                batch.jobs = Some(
                    flag.parsed("a positive number", |text| text.parse().ok().filter(|&jobs| jobs > 0))?,
                );
            }
            ("--timeout", Some(batch)) => batch.timeout = flag.time(1.0)?,
            ("--certificate", Some(batch)) => batch.certificates = Some(flag.path()?),
            ("--dump" | "--stats" | "--models", Some(_)) => {
                return Err(format!("{name} does not apply to a batch"));
            }
            (_, batch) => {
                solve.apply(&mut flag)?;
                let spelled =
                    flag.taken.as_ref().map_or_else(|| name.into(), |value| format!("{name}={value}"));
                batch.iter_mut().for_each(|batch| batch.forwarded.push(spelled.clone()));
            }
        }
        flag.finish()?;
    }
    let certifies = solve.certify
        || solve.certificate.is_some()
        || batch.as_ref().is_some_and(|batch| batch.certificates.is_some());
    if certifies && solve.config.settings.global_declarations {
        return Err("the checker reads only the script, so set :global-declarations there".into());
    }
    match (batch, paths.len()) {
        (Some(_), 0) => Err("'ropewalk batch' needs files or folders".into()),
        (Some(batch), _) => {
            let Solve { certify, quiet, warnings, .. } = solve;
            Ok(Request::Batch(Batch { paths, certify, quiet, warnings, ..batch }))
        }
        (None, 0 | 1) => {
            solve.input = paths.pop().filter(|path| path != "-");
            solve.check_outputs().map(|()| Request::Solve(solve.into()))
        }
        (None, _) => Err("there is more than one input; 'ropewalk batch' solves several".into()),
    }
}

/// The name and any attached value of `--name=value`, `-j4`, Z3's `-name:value` or Z3's `name=value`.
pub(super) fn split_flag(arg: &str) -> Option<(&str, Option<&str>)> {
    let is_parameter =
        |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
    match arg.split_once(['=', ':']) {
        _ if arg.len() > 2 && arg.starts_with("-j") => Some(("-j", Some(&arg[2..]))),
        Some((name, value)) if arg.starts_with('-') => Some((name, Some(value))),
        None if arg.starts_with('-') && arg != "-" => Some((arg, None)),
        Some((name, value)) if arg.contains('=') && is_parameter(name) && !Path::new(arg).exists() => {
            Some((name, Some(value)))
        }
        _ => None,
    }
}

impl Solve {
    fn check_outputs(&self) -> Result<(), String> {
        let (script, dump) = (self.input.as_deref(), self.dump.as_ref().and_then(|dump| dump.file.as_ref()));
        let refusal = match &self.certificate {
            _ if dump.is_some_and(|file| is_script(file, script)) => "--dump would overwrite the script",
            Some(file) if is_script(file, script) => "--certificate would overwrite the script",
            // The file was most likely forgotten, and the script has taken its place.
            Some(file) if has_script_extension(file) && file.exists() => {
                "--certificate would overwrite a script"
            }
            Some(file) if dump == Some(file) => "--dump would overwrite the certificate",
            _ => return Ok(()),
        };
        Err(format!("{refusal}; name another file"))
    }

    fn apply(&mut self, flag: &mut Flag<'_>) -> Result<(), String> {
        let Config { settings, options, c_escapes } = &mut self.config;
        let from_now = |time: Option<Duration>| Instant::now().checked_add(time?);
        match flag.name {
            "--timeout" => settings.limits.time = flag.time(1.0)?,
            "-t" | "--tlimit-per" | "timeout" => settings.limits.time = flag.time(1e-3)?,
            "-T" => settings.deadline = from_now(flag.time(1.0)?),
            "--tlimit" => settings.deadline = from_now(flag.time(1e-3)?),
            "--rlimit-per" => settings.limits.ticks = Some(flag.number()?).filter(|&ticks| ticks != 0),
            "--rlimit" => settings.total_ticks = Some(flag.number()?).filter(|&ticks| ticks != 0),
            "--memory" | "-memory" | "memory_max_size" | "memory-max-size" => {
                self.megabytes = Some(flag.number()?)
            }
            "--model" | "-model" | "--dump-models" => options.dump_models = true,
            "--max-literal" => options.set_longest_literal(flag.number()?)?,
            "--dump" => {
                let text = flag.text()?;
                let (name, file) = text.split_once('=').unwrap_or((text, "-"));
                self.dump = Some(Dump { name: name.into(), file: (file != "-").then(|| file.into()) });
            }
            "--certificate" => self.certificate = Some(flag.path()?),
            "--certify" => self.certify = true,
            CHILD_FLAG => self.in_batch = true,
            "--stats" | "-st" => self.stats = true,
            "-q" | "--quiet" | "-nw" => self.quiet = true,
            "--lang" | "-L" | "--input-language" => *c_escapes = flag.language()?,
            "--output-lang" | "--output-language" => drop(flag.language()?),
            "--print-success" => options.print_success = true,
            "smtlib2_compliant" => options.print_success = flag.truth()?,
            "--produce-unsat-cores" => options.cores = true,
            "--produce-unsat-assumptions" => options.unsat_assumptions = true,
            "-in"
            | "-smt2"
            | "-i"
            | "--incremental"
            | "-m"
            | "--produce-models"
            | "--produce-proofs"
            | "--produce-assignments"
            | "--strings-exp"
            | "--strings-fmf"
            | "--nl-cov"
            | "--check-models"
            | "--full-saturate-quant"
            | "--stats-internal"
            | "--interactive"
            | "--no-interactive"
            | "--no-interactive-prompt" => {}
            "-v" => drop(flag.number()?),
            "--seed" => settings.seed = flag.number()?,
            "--models" => {
                self.models =
                    flag.parsed("a positive number", |text| text.parse().ok().filter(|&count| count > 0))?;
                options.dump_models = true;
            }
            "stats" => self.stats = flag.truth()?,
            name if !name.starts_with('-') => self.set_parameter(name, flag.text()?)?,
            name => set_switch(&mut settings.solver, name)?,
        }
        Ok(())
    }

    /// Z3's `name=value`. One that would change a verdict is refused, since `-q` would hide a warning.
    fn set_parameter(&mut self, written: &str, value: &str) -> Result<(), String> {
        let name = written.to_ascii_lowercase().replace('_', "-");
        match set_option(&mut self.config.settings, &mut self.config.options, &name, value) {
            Ok(()) => {}
            Err(Refusal::Takes(wanted)) => return Err(format!("{written} takes {wanted}, not '{value}'")),
            Err(Refusal::Absent) => match classify(&name, value) {
                Foreign::Idle => {}
                Foreign::Contrary => {
                    return Err(format!(
                        "{written}={value} is not supported, and would change what a query means"
                    ));
                }
                Foreign::Tuning | Foreign::Unknown => {
                    let known = ["timeout", "rlimit", "encoding", "smt.random-seed", "sat.random-seed"]
                        .into_iter()
                        .chain(IDLE.split_whitespace());
                    let meant = smtlib::nearest(name.as_bytes(), known.map(str::as_bytes));
                    let hint = meant.map(|name| format!("; did you mean '{}'?", name.replace('-', "_")));
                    self.warnings
                        .push(format!("the unknown flag '{written}' is ignored{}", hint.unwrap_or_default()));
                }
            },
        }
        Ok(())
    }
}

fn set_switch(options: &mut Options, flag: &str) -> Result<(), String> {
    let negated = flag.strip_prefix("--no-");
    let name = negated.or(flag.strip_prefix("--"));
    if let Some(switch) = SWITCHES.iter().find(|switch| Some(switch.name) == name) {
        *(switch.field)(options) = negated.is_none();
        return Ok(());
    }
    let help = help();
    let known = help.split([' ', '\n', ',', '[']).filter(|word| word.starts_with("--")).map(str::as_bytes);
    let hint = smtlib::nearest(flag.as_bytes(), known).map(|name| format!("; did you mean '{name}'?"));
    Err(format!("unknown flag '{flag}'{}", hint.unwrap_or_default()))
}

pub(super) fn help() -> String {
    let line = |switch: &solver::Switch| match *(switch.field)(&mut Options::default()) {
        true => format!("  {:<24}Turn off: {}\n", format!("--no-{} ", switch.name), switch.help),
        false => format!("  {:<24}{}\n", format!("--{} ", switch.name), switch.help),
    };
    HELP.replace("{switches}\n", &SWITCHES.iter().map(line).collect::<String>()).trim_end().into()
}
