//! Any bytes as an SMT-LIB script: no panic, no hang, and a stream reads as a whole file does.
#![no_main]

use smtlib::{Command, Reader, Source};

/// Each assertion as it prints, and each error's message.
fn read(mut source: Source<'_>) -> Vec<String> {
    let (mut reader, mut terms, mut outcomes) = (Reader::default(), term::Terms::default(), Vec::new());
    while let Some(outcome) = reader.next(&mut source, &mut terms) {
        match outcome {
            Ok(Command::Assert(formula, _)) => outcomes.push(terms.display(formula).to_string()),
            Ok(_) => drop(reader.position(&mut source)),
            Err(error) => outcomes.push(error.message),
        }
    }
    outcomes
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert_eq!(read(Source::of_bytes(bytes)), read(Source::of_stream(bytes)));
});
