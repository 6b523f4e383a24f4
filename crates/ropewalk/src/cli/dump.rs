//! One string of a model as raw bytes, in constant memory however long it is.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use term::{Sort, Value};

use super::with_path;
use crate::Text;
use crate::session::Session;

pub(super) struct Dump {
    pub name: String,
    /// Standard output if there is none.
    pub file: Option<PathBuf>,
}

impl Dump {
    pub fn write(&self, session: &mut Session) -> io::Result<()> {
        let failure = |why: &str| io::Error::other(format!("cannot dump '{}': {why}", self.name));
        let term = session.reader.constant(&self.name).ok_or_else(|| failure("it is not declared"))?;
        let strings =
            Vec::from_iter(Some(term).filter(|&term| session.context.terms.sort(term) == Sort::String));
        let Some(Value::Str(rope)) = session.context.values(&strings).map_err(|why| failure(&why))?.pop()
        else {
            return Err(failure("it is not a String"));
        };
        let text = Text(rope);
        if let Err(error) = text.check_bytes() {
            return Err(failure(&format!(
                "{error}; assert that it is in \
                 (re.* (re.range \"\\u{{0}}\" \"\\u{{ff}}\"))"
            )));
        }
        match &self.file {
            Some(path) => File::create(path)
                .and_then(|file| text.write_bytes(file))
                .map_err(|error| with_path("write", path, error)),
            None => text.write_bytes(io::stdout()),
        }
    }
}
