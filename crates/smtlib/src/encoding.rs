//! UTF-16 input as UTF-8, in whatever pieces it arrives.

use encoding_rs::{Decoder, DecoderResult, UTF_16BE, UTF_16LE};

/// A script starts with a byte order mark or with a character of ASCII, so two bytes tell.
pub(crate) fn utf16_decoder(start: &[u8]) -> Option<Decoder> {
    match start {
        [0xFF, 0xFE, ..] | [1..=0x7E, 0, ..] => Some(UTF_16LE.new_decoder_with_bom_removal()),
        [0xFE, 0xFF, ..] | [0, 1..=0x7E, ..] => Some(UTF_16BE.new_decoder_with_bom_removal()),
        _ => None,
    }
}

/// A lone surrogate becomes a byte that is invalid in UTF-8, so that it is refused outside a comment.
pub(crate) fn decode(decoder: &mut Decoder, mut piece: &[u8], out: &mut Vec<u8>) {
    let mut block = [0; 1024];
    loop {
        let (result, read, written) = decoder.decode_to_utf8_without_replacement(piece, &mut block, false);
        out.extend_from_slice(&block[..written]);
        piece = &piece[read..];
        match result {
            DecoderResult::InputEmpty => return,
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(..) => out.push(0xFF),
        }
    }
}
