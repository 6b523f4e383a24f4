//! The arguments of `ropewalk regex`. Only `--name`, `-h` and `-q` are options, so a pattern may start with a dash.

use std::ffi::OsString;
use std::time::Instant;

use base::Dialect;

use super::patterns::Written;
use crate::cli::flags::Flag;

const OPTIONS: [&str; 11] = [
    "--dialect",
    "--flags",
    "--whole",
    "--timeout",
    "--json",
    "--count",
    "--seed",
    "--length",
    "--not",
    "--quiet",
    "--help",
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Question {
    #[default]
    Example,
    Equivalent,
    Subset,
    Overlap,
}

impl Question {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "example" => Self::Example,
            "equivalent" => Self::Equivalent,
            "subset" => Self::Subset,
            "overlap" => Self::Overlap,
            _ => return None,
        })
    }
}

#[derive(Default)]
pub(super) struct Request {
    pub question: Question,
    /// For an example, those after the first must not match.
    pub patterns: Vec<Written>,
    pub whole: bool,
    pub deadline: Option<Instant>,
    pub json: bool,
    pub quiet: bool,
    pub count: usize,
    pub seed: u64,
    /// The least and the greatest length.
    pub length: (Option<u64>, Option<u64>),
}

/// The request, or `None` for the help.
pub(super) fn parse(mut args: impl Iterator<Item = OsString>) -> Result<Option<Request>, String> {
    let mut request = Request { count: 1, ..Request::default() };
    let (mut words, mut excluded, mut dialects, mut flags) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let (mut has_options, mut for_examples) = (true, None);
    while let Some(arg) = args.next() {
        let arg = arg.into_string().map_err(|_| "the arguments have to be in UTF-8")?;
        if !has_options || !(arg.starts_with("--") || arg == "-h" || arg == "-q") {
            words.push(arg);
            continue;
        }
        let (name, attached) =
            arg.split_once('=').map_or((&arg[..], None), |(name, value)| (name, Some(value)));
        let mut flag = Flag::new(name, attached, &mut args);
        match name {
            "--" => has_options = false,
            "-h" | "--help" => return Ok(None),
            "-q" | "--quiet" => request.quiet = true,
            "--whole" => request.whole = true,
            "--json" => request.json = true,
            "--timeout" => {
                request.deadline = flag.time(1.0)?.and_then(|time| Instant::now().checked_add(time))
            }
            "--flags" => flags.push(flag.text()?.to_owned()),
            "--dialect" => dialects.push(flag.parsed("javascript, python, java, re2 or pcre", |text| {
                Dialect::OF_PROGRAMS.into_iter().find(|dialect| dialect.name() == text)
            })?),
            "--count" => {
                request.count =
                    flag.parsed("a positive number", |text| text.parse().ok().filter(|&count| count > 0))?
            }
            "--seed" => request.seed = flag.number()?,
            "--length" => request.length = flag.parsed("a length such as 8, 8..20, 8.. or ..20", range)?,
            "--not" => excluded.push(flag.text()?.to_owned()),
            _ => {
                let meant = smtlib::nearest(name.as_bytes(), OPTIONS.into_iter().map(str::as_bytes));
                let hint = meant.map_or("a pattern that starts with -- goes after --".into(), |name| {
                    format!("did you mean '{name}'?")
                });
                return Err(format!("unknown flag '{name}'; {hint}"));
            }
        }
        flag.finish()?;
        if matches!(name, "--count" | "--seed" | "--length" | "--not") {
            for_examples = Some(name.to_owned());
        }
    }
    let Some((question, name, sources)) =
        words.split_first().and_then(|(name, rest)| Some((Question::named(name)?, name, rest)))
    else {
        return Err("the question is one of example, equivalent, subset and overlap".into());
    };
    let arity = if question == Question::Example { 1 } else { 2 };
    if sources.len() != arity {
        return Err(format!(
            "'{name}' takes {}, not {}",
            ["one pattern", "two patterns"][arity - 1],
            sources.len()
        ));
    } else if let Some(option) = for_examples.filter(|_| arity > 1) {
        return Err(format!("{option} applies only to 'example'"));
    } else if dialects.len().max(flags.len()) > arity {
        return Err("--dialect and --flags may each be given once for each pattern".into());
    }
    let written = |(index, source): (usize, &String)| Written {
        source: source.clone(),
        flags: flags.get(index).or(flags.first()).cloned().unwrap_or_default(),
        dialect: dialects.get(index).or(dialects.first()).copied().unwrap_or_default(),
    };
    let patterns = sources.iter().chain(&excluded).enumerate().map(written).collect();
    Ok(Some(Request { question, patterns, ..request }))
}

fn range(text: &str) -> Option<(Option<u64>, Option<u64>)> {
    let bound = |text: &str| if text.is_empty() { Some(None) } else { text.parse().ok().map(Some) };
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let (least, most) = (bound(least)?, bound(most)?);
    (least.or(most).is_some() && least.unwrap_or(0) <= most.unwrap_or(u64::MAX)).then_some((least, most))
}
