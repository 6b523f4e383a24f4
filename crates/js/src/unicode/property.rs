//! The sets that `\p{..}` names.

use base::{CharSet, chars};
use icu_properties::props::{
    BasicEmoji, GeneralCategory, GeneralCategoryGroup, IdContinue, IdStart, Script, WhiteSpace,
};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{CodePointMapData, CodePointSetData, EmojiSetData, PropertyNamesLong, PropertyParser};

use super::set_of;
use crate::utf16::LAST_CODE_POINT;

const EMOJI_SEQUENCES: &str = include_str!("emoji-sequences.txt");

/// The code points of a property, or `None` for one that ECMAScript does not have.
pub fn code_points(property: &str) -> Option<CharSet> {
    let script = |name| PropertyParser::<Script>::new().get_strict(name);
    let set = match property.split_once('=') {
        Some(("General_Category" | "gc", name)) => category(name)?,
        Some(("Script" | "sc", name)) => {
            set_of(CodePointMapData::<Script>::new().iter_ranges_for_value(script(name)?))
        }
        Some(("Script_Extensions" | "scx", name)) => {
            set_of(ScriptWithExtensions::new().get_script_extensions_ranges(script(name)?))
        }
        Some(_) => return None,
        None => category(property).or_else(|| binary(property))?,
    };
    // ICU also names the scripts of ISO 15924 that Unicode does not encode.
    (!set.is_empty()).then_some(set)
}

pub fn category(name: &str) -> Option<CharSet> {
    let group = PropertyParser::<GeneralCategoryGroup>::new().get_strict(name)?;
    Some(set_of(CodePointMapData::<GeneralCategory>::new().iter_ranges_for_group(group)))
}

pub fn binary(name: &str) -> Option<CharSet> {
    Some(match name {
        "Any" => CharSet::range(0, LAST_CODE_POINT),
        "ASCII" => CharSet::range(0, 0x7F),
        "Assigned" => binary("Any")?.minus(&category("Cn")?),
        "space" => set_of(CodePointSetData::new::<WhiteSpace>().iter_ranges()),
        _ => set_of(CodePointSetData::new_for_ecma262(name.as_bytes())?.iter_ranges()),
    })
}

/// The code points of the script with this long name. With `extended`, also those that it shares.
pub fn script(name: &str, extended: bool) -> Option<CharSet> {
    let is_long = PropertyNamesLong::<Script>::new().get(PropertyParser::<Script>::new().get_strict(name)?)
        == Some(name);
    let own = code_points(&format!("sc={name}")).filter(|_| is_long)?;
    Some(if extended { own.union(&code_points(&format!("scx={name}"))?) } else { own })
}

/// The single code points and the longer strings of a property of strings.
pub fn strings(property: &str) -> Option<(CharSet, Vec<Vec<u32>>)> {
    let is_part = |part: &str| property == part || property == "RGI_Emoji";
    let mut strings = Vec::new();
    for line in EMOJI_SEQUENCES.lines().filter(|line| !line.starts_with('#')) {
        let (part, sequences) = line.split_once(' ')?;
        if is_part(part) {
            strings.extend(sequences.split(' ').map(chars));
        }
    }
    let mut singles = CharSet::empty();
    if is_part("Basic_Emoji") {
        let basic = EmojiSetData::new::<BasicEmoji>().static_to_owned();
        let basic = basic.to_code_point_inversion_list_string_list();
        singles = set_of(basic.code_points().iter_ranges());
        strings.extend(basic.strings().iter().map(chars));
    }
    (!strings.is_empty()).then_some((singles, strings))
}

/// Whether a group name may have `code`, at its start or later on.
pub fn is_identifier(code: u32, start: bool) -> bool {
    match code {
        0x24 | 0x5F => true,
        _ if start => CodePointSetData::new::<IdStart>().contains32(code),
        _ => CodePointSetData::new::<IdContinue>().contains32(code),
    }
}
