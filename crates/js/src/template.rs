//! The `$` forms of a replacement.

use crate::{Pattern, SyntaxError, dialect, utf16};

/// One piece of a replacement.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    /// Never empty, and never next to another text.
    Text(Vec<u32>),
    /// Group 0 is the match.
    Group(usize),
    /// The subject before the match.
    Before,
    /// The subject after the match.
    After,
}

const DOLLAR: u32 = '$' as u32;
const NAME_END: u32 = '>' as u32;

impl Pattern {
    /// Reads the forms of `text`, which depend on the pattern's groups. It has passed `check_template`.
    pub fn template(&self, text: &[u32]) -> Vec<Piece> {
        self.check_template(text).unwrap_or_default()
    }

    /// In JavaScript every text is a valid replacement.
    pub fn check_template(&self, text: &[u32]) -> Result<Vec<Piece>, SyntaxError> {
        if self.tree.needs_captures() {
            dialect::template(&self.tree, text)
        } else {
            Ok(self.dollar_forms(text))
        }
    }

    fn dollar_forms(&self, mut text: &[u32]) -> Vec<Piece> {
        let unclosed = text.iter().rev().take_while(|&&code| code != NAME_END).count();
        let mut pieces = Vec::new();
        while let [first, rest @ ..] = text {
            let form = if *first == DOLLAR { self.form(rest, rest.len() > unclosed) } else { None };
            let (piece, length) = form.unwrap_or_else(|| (Some(Piece::Text(vec![*first])), 0));
            match (pieces.last_mut(), piece) {
                (Some(Piece::Text(last)), Some(Piece::Text(more))) => last.extend(more),
                (_, piece) => pieces.extend(piece),
            }
            text = &rest[length..];
        }
        pieces
    }

    /// The form that follows a `$`, and its length. A name that no group has stands for nothing.
    fn form(&self, text: &[u32], closes: bool) -> Option<(Option<Piece>, usize)> {
        let digit = |index: usize| Some(char::from_u32(*text.get(index)?)?.to_digit(10)? as usize);
        let group = |number: usize| (1..=self.groups()).contains(&number).then_some(Piece::Group(number));
        let piece = match char::from_u32(*text.first()?)? {
            '$' => Piece::Text(vec![DOLLAR]),
            '&' => Piece::Group(0),
            '`' => Piece::Before,
            '\'' => Piece::After,
            '<' if closes && !self.tree.names.is_empty() => {
                let end = text.iter().position(|&code| code == NAME_END)?;
                let name = utf16::to_code_points(&text[1..end]);
                return Some((self.tree.names.get(&*name).copied().map(Piece::Group), end + 1));
            }
            _ => {
                let tens = digit(0)?;
                match digit(1).and_then(|ones| group(10 * tens + ones)) {
                    Some(piece) => return Some((Some(piece), 2)),
                    None => group(tens)?,
                }
            }
        };
        Some((Some(piece), 1))
    }
}
