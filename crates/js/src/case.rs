//! What the `i` flag takes to be the same character.

use crate::Class;
use crate::class::{KELVIN, LONG_S};

/// No character from here on has a case.
const CASED_END: u32 = 0x1F000;

/// A character that exactly the characters equal to `code` share: the upper case without `u`, and one
/// that stands for the simple case folding with it.
pub(crate) fn canonical(code: u32, unicode: bool) -> u32 {
    let Some(char) = char::from_u32(code) else { return code };
    let upper = only(char.to_uppercase()).unwrap_or(char);
    if !unicode {
        let stays = code > 0xFFFF || (!char.is_ascii() && upper.is_ascii());
        return if stays { code } else { upper.into() };
    }
    // Where simple folding differs from the lower case of the upper case.
    match code {
        0x131 => code,
        0x1FD3 => 0x390,
        0x1FE3 => 0x3B0,
        0xFB05 => 0xFB06,
        _ => only(upper.to_lowercase()).unwrap_or(upper).into(),
    }
}

fn only(mut chars: impl ExactSizeIterator<Item = char>) -> Option<char> {
    if chars.len() == 1 { chars.next() } else { None }
}

/// Closes classes under case. The table is made only for a class that goes beyond ASCII.
#[derive(Default)]
pub(crate) struct CaseClosure {
    /// Each character that differs from its canonical one, and that one.
    table: Vec<(u32, u32)>,
}

impl CaseClosure {
    pub fn close(&mut self, class: &Class, unicode: bool) -> Class {
        let mut pairs: Vec<(u32, u32)> = Vec::new();
        let pairs = if class.ranges().last().is_none_or(|&(_, high)| high < 0x80) {
            pairs.extend((0x41..=0x5A).map(|upper| (upper, upper + 0x20)));
            if unicode {
                pairs.extend([(LONG_S, 's'.into()), (KELVIN, 'k'.into())]);
            }
            &pairs
        } else {
            if self.table.is_empty() {
                let all = (0..CASED_END).map(|code| (code, canonical(code, unicode)));
                self.table.extend(all.filter(|(code, canonical)| code != canonical));
            }
            &self.table
        };
        let with = |class: &Class, more: Vec<u32>| {
            Class::new(class.ranges().iter().copied().chain(more.into_iter().map(|char| (char, char))))
        };
        let class =
            with(class, pairs.iter().filter(|pair| class.contains(pair.0)).map(|pair| pair.1).collect());
        with(&class, pairs.iter().filter(|pair| class.contains(pair.1)).map(|pair| pair.0).collect())
    }
}
