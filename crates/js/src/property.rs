//! The classes that `\p{..}` names: general categories, scripts and the common binary properties.

use base::MAX_CHAR;
use unicode_properties::{GeneralCategory as Category, UnicodeEmoji, UnicodeGeneralCategory};
use unicode_script::{Script, UnicodeScript};

use crate::Class;

/// Each category with its names. The first letter of the first name is that of its group.
const CATEGORIES: [(Category, &str); 30] = [
    (Category::UppercaseLetter, "Lu Uppercase_Letter LC Cased_Letter"),
    (Category::LowercaseLetter, "Ll Lowercase_Letter LC Cased_Letter"),
    (Category::TitlecaseLetter, "Lt Titlecase_Letter LC Cased_Letter"),
    (Category::ModifierLetter, "Lm Modifier_Letter"),
    (Category::OtherLetter, "Lo Other_Letter"),
    (Category::NonspacingMark, "Mn Nonspacing_Mark"),
    (Category::SpacingMark, "Mc Spacing_Mark"),
    (Category::EnclosingMark, "Me Enclosing_Mark"),
    (Category::DecimalNumber, "Nd Decimal_Number digit"),
    (Category::LetterNumber, "Nl Letter_Number"),
    (Category::OtherNumber, "No Other_Number"),
    (Category::ConnectorPunctuation, "Pc Connector_Punctuation"),
    (Category::DashPunctuation, "Pd Dash_Punctuation"),
    (Category::OpenPunctuation, "Ps Open_Punctuation"),
    (Category::ClosePunctuation, "Pe Close_Punctuation"),
    (Category::InitialPunctuation, "Pi Initial_Punctuation"),
    (Category::FinalPunctuation, "Pf Final_Punctuation"),
    (Category::OtherPunctuation, "Po Other_Punctuation"),
    (Category::MathSymbol, "Sm Math_Symbol"),
    (Category::CurrencySymbol, "Sc Currency_Symbol"),
    (Category::ModifierSymbol, "Sk Modifier_Symbol"),
    (Category::OtherSymbol, "So Other_Symbol"),
    (Category::SpaceSeparator, "Zs Space_Separator"),
    (Category::LineSeparator, "Zl Line_Separator"),
    (Category::ParagraphSeparator, "Zp Paragraph_Separator"),
    (Category::Control, "Cc Control cntrl"),
    (Category::Format, "Cf Format"),
    (Category::Surrogate, "Cs Surrogate"),
    (Category::PrivateUse, "Co Private_Use"),
    (Category::Unassigned, "Cn Unassigned"),
];

/// `None` for a property that does not exist, or that has no table here.
pub(crate) fn class(property: &str) -> Option<Class> {
    match property.split_once('=') {
        Some(("General_Category" | "gc", name)) => category(name),
        Some(("Script" | "sc", name)) => {
            let script = Script::from_full_name(name).or_else(|| Script::from_short_name(name))?;
            (script != Script::Unknown).then(|| of_chars(|char| char.script() == script))
        }
        Some(_) => None,
        None => category(property).or_else(|| binary(property)),
    }
}

fn category(name: &str) -> Option<Class> {
    let name = match name {
        "Letter" => "L",
        "Mark" | "Combining_Mark" => "M",
        "Number" => "N",
        "Punctuation" | "punct" => "P",
        "Symbol" => "S",
        "Separator" => "Z",
        "Other" => "C",
        _ => name,
    };
    let named = |names: &str| names[..1] == *name || names.split(' ').any(|other| other == name);
    let members: Vec<_> = CATEGORIES.iter().filter(|entry| named(entry.1)).map(|entry| entry.0).collect();
    let of = |code| char::from_u32(code).map_or(Category::Surrogate, |char| char.general_category());
    (!members.is_empty()).then(|| of_codes(|code| members.contains(&of(code))))
}

fn binary(name: &str) -> Option<Class> {
    Some(match name {
        "Any" => Class::new([(0, MAX_CHAR)]),
        "ASCII" => Class::new([(0, 0x7F)]),
        "Assigned" => category("Cn")?.complement(),
        "ASCII_Hex_Digit" | "AHex" => Class::new([(0x30, 0x39), (0x41, 0x46), (0x61, 0x66)]),
        "Alphabetic" | "Alpha" => of_chars(char::is_alphabetic),
        "Lowercase" | "Lower" => of_chars(char::is_lowercase),
        "Uppercase" | "Upper" => of_chars(char::is_uppercase),
        "White_Space" | "space" => of_chars(char::is_whitespace),
        "Emoji" => of_chars(|char| char.is_emoji_char()),
        _ => return None,
    })
}

/// Whether a group name may have `code`, at its start or later on.
pub(crate) fn is_identifier(code: u32, start: bool) -> bool {
    use Category::*;
    let Some(char) = char::from_u32(code) else { return false };
    match char.general_category() {
        UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter | LetterNumber => {
            true
        }
        _ if matches!(char, '$' | '_') => true,
        NonspacingMark | SpacingMark | DecimalNumber | ConnectorPunctuation => !start,
        _ => !start && matches!(code, 0xB7 | 0x200C | 0x200D),
    }
}

fn of_chars(member: impl Fn(char) -> bool) -> Class {
    of_codes(|code| char::from_u32(code).is_some_and(&member))
}

fn of_codes(member: impl Fn(u32) -> bool) -> Class {
    Class::new((0..=MAX_CHAR).filter(|&code| member(code)).map(|code| (code, code)))
}
