//! Where a command ends, however malformed it is.

#[derive(Clone, Copy, Default)]
enum Inside {
    #[default]
    Code,
    Comment,
    Literal,
    Escape,
    Bars,
    /// Text outside every command, which ends with its line or at the next command.
    Stray,
}

/// Finds the end of a command without understanding it, and can resume when more text arrives.
#[derive(Default)]
pub(crate) struct Framer {
    scanned: usize,
    depth: usize,
    inside: Inside,
}

impl Framer {
    pub fn length(&mut self, text: &[u8], escaped_quotes: bool) -> Option<usize> {
        for (at, &byte) in text.iter().enumerate().skip(self.scanned) {
            match (self.inside, byte) {
                (Inside::Code, b'(') => self.depth += 1,
                (Inside::Code, b')') if self.depth <= 1 => return Some(at + 1),
                (Inside::Code, b')') => self.depth -= 1,
                (Inside::Code, b';') => self.inside = Inside::Comment,
                (Inside::Code, _) if self.depth == 0 && !byte.is_ascii_whitespace() => {
                    self.inside = Inside::Stray
                }
                (Inside::Code, b'"') | (Inside::Escape, _) => self.inside = Inside::Literal,
                (Inside::Code, b'|') => self.inside = Inside::Bars,
                (Inside::Literal, b'\\') if escaped_quotes => self.inside = Inside::Escape,
                (Inside::Comment, b'\n' | b'\r') | (Inside::Literal, b'"') | (Inside::Bars, b'|') => {
                    self.inside = Inside::Code;
                }
                (Inside::Stray, b'(' | b';' | b'\n' | b'\r') => return Some(at),
                _ => {}
            }
        }
        self.scanned = text.len();
        None
    }

    /// Whether all that was scanned is space and comments.
    pub fn is_before_command(&self) -> bool {
        self.depth == 0 && matches!(self.inside, Inside::Code | Inside::Comment)
    }

    pub fn is_in_comment(&self) -> bool {
        matches!(self.inside, Inside::Comment)
    }

    /// Goes on in a text from which all that was scanned has been dropped.
    pub fn forget_scanned(&mut self) {
        self.scanned = 0;
    }
}
