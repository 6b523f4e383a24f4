//! Reading the text of a pattern, which all the parsers do alike.

pub(crate) trait Scan {
    /// The text that is not read yet.
    fn rest(&self) -> &[u32];

    fn advance(&mut self, count: usize);

    /// The character `ahead` places on. A surrogate is no syntax, so it may stand as any other character.
    fn peek_at(&self, ahead: usize) -> Option<char> {
        self.rest().get(ahead).map(|&code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn peek(&self) -> Option<char> {
        self.peek_at(0)
    }

    fn sees(&self, syntax: &str) -> bool {
        syntax.chars().enumerate().all(|(ahead, char)| self.peek_at(ahead) == Some(char))
    }

    fn eat(&mut self, syntax: &str) -> bool {
        let seen = self.sees(syntax);
        self.advance(if seen { syntax.len() } else { 0 });
        seen
    }

    fn take(&mut self) -> u32 {
        let code = self.rest()[0];
        self.advance(1);
        code
    }
}
