//! Why a query has no verdict.

use std::fmt;

use base::Stop;
use normal::Rule;
use term::Op;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// A limit was reached.
    Stopped(Stop),
    /// A procedure refused a size, so more ticks would not help.
    TooLarge,
    /// The query rests on this feature, which only gets a best effort.
    Incomplete(&'static str),
    /// The evaluator has no value for some term, and says why.
    NoValue(String),
    /// A round found nothing new.
    NoProgress,
    /// Nothing new was found against a wrong value of this operator.
    NoProgressOn(Op),
    /// A candidate breaks a lemma of this rule that is known already.
    NoProgressBy(Rule),
    UndefinedLanguage,
    /// A bug: the solver panicked, with this message.
    Panic(String),
    /// A bug: the evaluator finds an assertion false under the model.
    BadModel,
    /// A bug: the audit refutes a step, or cannot evaluate it.
    BadStep(String),
}

impl Reason {
    /// Whether the solver is at fault, and not a limit or a gap.
    pub fn is_bug(&self) -> bool {
        matches!(self, Self::Panic(_) | Self::BadModel | Self::BadStep(_))
    }

    /// Tells work that gave up from work that was stopped, as `Budget::turn` has to see the stop.
    pub fn apart<T>(result: Result<T, Self>) -> Result<Result<T, Self>, Stop> {
        if let Err(Self::Stopped(stop)) = result { Err(stop) } else { Ok(result) }
    }
}

impl From<Stop> for Reason {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl From<eval::Error> for Reason {
    fn from(error: eval::Error) -> Self {
        match error {
            eval::Error::Stopped(stop) => Self::Stopped(stop),
            other => Self::NoValue(other.to_string()),
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stopped(stop) => stop.fmt(f),
            Self::TooLarge => f.write_str("a string, a count or an automaton is too large to work with"),
            Self::Incomplete(feature) => f.write_str(feature),
            Self::NoValue(cause) | Self::Panic(cause) => f.write_str(cause),
            Self::NoProgress => f.write_str("the search made no progress"),
            Self::NoProgressOn(op) => write!(f, "no progress on {op:?}"),
            Self::NoProgressBy(rule) => write!(f, "no progress by {rule}"),
            Self::UndefinedLanguage => f.write_str("a RegLan constant that no asserted equation defines"),
            Self::BadModel => f.write_str("model check failed"),
            Self::BadStep(step) => write!(f, "audit failed: {step}"),
        }
    }
}
