//! The reader, from bytes to commands.

mod containers;
mod input;
mod language;
mod limits;
mod mutation;

use ropewalk_smtlib::{Command, Error, Reader, Source};
use term::Terms;

const DECLARATIONS: &str = "(declare-const s String)(declare-const t String)(declare-const i Int)(declare-const p Bool)\
    (declare-const q Bool)(declare-const r RegLan)(declare-const a (_ BitVec 8))(declare-fun f (String Int) Int)";

/// Each assertion as it prints, and each error.
fn outcomes(mut source: Source<'_>) -> Vec<Result<String, Error>> {
    let (mut reader, mut terms, mut outcomes) = (Reader::default(), Terms::default(), Vec::new());
    while let Some(outcome) = reader.next(&mut source, &mut terms) {
        match outcome {
            Ok(Command::Assert(formula, _)) => outcomes.push(Ok(terms.display(formula).to_string())),
            Ok(_) => {}
            Err(error) => outcomes.push(Err(error)),
        }
    }
    outcomes
}

fn transcript(script: impl AsRef<[u8]>) -> Vec<String> {
    let outcomes = outcomes(Source::of_bytes(script.as_ref()));
    outcomes.into_iter().map(|outcome| outcome.unwrap_or_else(|error| error.to_string())).collect()
}

/// A stream that gives at most `piece` bytes a read.
struct Trickle<'a> {
    bytes: &'a [u8],
    piece: usize,
}

impl std::io::Read for Trickle<'_> {
    fn read(&mut self, out: &mut [u8]) -> std::io::Result<usize> {
        let most = self.piece.min(out.len());
        self.bytes.read(&mut out[..most])
    }
}
