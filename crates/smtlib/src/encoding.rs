//! UTF-16 input as UTF-8, in whatever pieces it arrives.

#[derive(Default)]
pub(crate) struct Utf16 {
    big_endian: bool,
    /// An odd byte, or the first half of a surrogate pair, that waits for the next piece.
    pending: Vec<u8>,
}

impl Utf16 {
    /// Recognises a byte order mark, or the zero byte beside a first character in ASCII.
    pub fn detect(start: &[u8]) -> Option<Self> {
        let big_endian = match start {
            [0xFF, 0xFE, ..] | [1..=0x7E, 0, ..] => false,
            [0xFE, 0xFF, ..] | [0, 1..=0x7E, ..] => true,
            _ => return None,
        };
        Some(Self { big_endian, pending: Vec::new() })
    }

    /// A lone surrogate becomes a byte that is invalid in UTF-8, so that it is refused in a literal.
    pub fn decode(&mut self, piece: &[u8], out: &mut Vec<u8>) {
        self.pending.extend_from_slice(piece);
        let unit = if self.big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let mut pairs = self.pending.as_chunks::<2>().0;
        if let Some((&last, rest)) = pairs.split_last()
            && (0xD800..0xDC00).contains(&unit(last))
        {
            pairs = rest;
        }
        for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
            match decoded {
                Ok(c) => out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
                Err(_) => out.push(0xFF),
            }
        }
        self.pending.drain(..2 * pairs.len());
    }
}
