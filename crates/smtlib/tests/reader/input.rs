//! Encodings, line ends and streams.

use std::io::{self, Read};

use ropewalk_smtlib::{Command, Reader, Source};
use term::Terms;

use crate::{Trickle, outcomes, transcript};

const SCRIPT: &str = "(declare-const |x ;(| String) ; é \" (\n(assert (= |x ;(| \"é\"\"🧵)\"))\n\n  (assert oops)\n(assert true)";

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn every_way_of_saving_a_file_reads_the_same() {
    let expected = [r#"(= |x ;(| "\u{e9}""\u{1f9f5})")"#, "line 4 column 11: unknown symbol 'oops'", "true"];
    let marked = format!("\u{FEFF}{}", SCRIPT.replace('\n', "\r\n"));
    for bytes in [
        SCRIPT.into(),
        SCRIPT.replace('\n', "\r").into(),
        SCRIPT.replace("(assert ", "(assert\u{A0}").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(SCRIPT, u16::to_le_bytes),
        marked.into(),
    ] {
        assert_eq!(transcript(&bytes), expected);
        for piece in [1, 2, 3, 1000] {
            let streamed = outcomes(Source::of_stream(Trickle { bytes: &bytes, piece }));
            let streamed =
                streamed.into_iter().map(|outcome| outcome.unwrap_or_else(|error| error.to_string()));
            assert_eq!(streamed.collect::<Vec<_>>(), expected);
        }
    }
}

struct Broken;

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("read too far"))
    }
}

#[test]
fn a_command_is_returned_before_anything_after_it_is_read() {
    let mut source = Source::of_stream(b"(push)(echo \")\")".chain(Broken));
    let (mut reader, mut terms) = (Reader::default(), Terms::default());
    let mut next = || reader.next(&mut source, &mut terms);
    assert!(matches!(next(), Some(Ok(Command::Push(1)))));
    assert!(matches!(next(), Some(Ok(Command::Echo(_)))));
    assert!(next().unwrap().unwrap_err().message.contains("read too far"));
    assert!(next().is_none());
}

#[test]
fn binary_input_gets_one_error() {
    let junk: Vec<u8> = b"\x7fELF".iter().copied().chain((0..=255).cycle().take(4000)).collect();
    assert_eq!(transcript(junk).len(), 1);
}

#[test]
fn bytes_that_are_no_character_are_refused_outside_comments() {
    let latin1 = transcript(b"(set-info :source |\xe9|) ; \xe9\n(declare-const |a\xe9| Bool) (assert true)");
    assert_eq!(latin1, ["line 2 column 18: this symbol is not valid UTF-8; save the file as UTF-8", "true"]);
    let lone =
        "; ?\n(assert (= \"?\" \"\"))".encode_utf16().map(|unit| if unit == 0x3F { 0xD800 } else { unit });
    let errors = transcript(Vec::from_iter(lone.flat_map(u16::to_le_bytes)));
    assert!(errors.len() == 1 && errors[0].starts_with("line 2 column 13: this string literal is not valid"));
}

#[test]
fn a_command_in_utf16_is_returned_before_anything_after_it_is_read() {
    let bytes = utf16("\u{FEFF}(push)", u16::to_be_bytes);
    for piece in 1..=bytes.len() {
        let mut source = Source::of_stream(Trickle { bytes: &bytes, piece }.chain(Broken));
        let command = Reader::default().next(&mut source, &mut Terms::default());
        assert!(matches!(command, Some(Ok(Command::Push(1)))));
    }
}

#[test]
fn a_mistake_after_a_byte_order_mark_is_reported_once() {
    assert_eq!(transcript("\u{FEFF}(assert oops)"), ["line 1 column 9: unknown symbol 'oops'"]);
}
