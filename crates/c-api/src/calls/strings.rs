//! Strings, other sequences, characters and regular expressions.

use ropewalk::{Sort, Text, Value};

use crate::ast::Ast;
use crate::context::Context;
use crate::error::{Code, Result, expected};
use crate::ffi::{Bytes, Out};
use crate::op::Op;
use crate::print::{LONGEST_STRING, escaped, is_printable};

/// The character that an escape at the start of `bytes` stands for, and the escape's length.
fn escape(bytes: &[u8]) -> Option<(u32, usize)> {
    let (digits, length) = match bytes.strip_prefix(b"\\u")? {
        [b'{', rest @ ..] => {
            rest.iter().take(6).position(|&byte| byte == b'}').map(|end| (&rest[..end], end + 4))?
        }
        rest => (rest.get(..4)?, 6),
    };
    let code = digits.iter().try_fold(0, |code, &digit| Some(code * 16 + char::from(digit).to_digit(16)?))?;
    (!digits.is_empty() && code <= base::MAX_CHAR).then_some((code, length))
}

fn string(c: &Context, codes: impl IntoIterator<Item = u32>) -> Result<Ast> {
    c.literal(Value::Str(Text::from_code_points(codes)?))
}

fn text(ast: &Ast) -> Result<&Text> {
    match ast.literal() {
        Some(Value::Str(text)) if text.len() <= LONGEST_STRING.into() => Ok(text),
        Some(Value::Str(text)) => {
            Err(Code::Exception
                .says(format!("a string of {} characters is too long to write out", text.len())))
        }
        _ => Err(expected("a string literal")),
    }
}

fn language(c: &Context, name: &'static str, sort: Sort) -> Result<Ast> {
    if sort == Sort::Regex { c.named(name, &[]) } else { Err(expected("a sort of regular expressions")) }
}

operators! {
    Z3_mk_seq_unit(item) = "seq.unit";
    Z3_mk_seq_prefix(prefix, s) = "str.prefixof";
    Z3_mk_seq_suffix(suffix, s) = "str.suffixof";
    Z3_mk_seq_contains(s, part) = "str.contains";
    Z3_mk_str_lt(s, t) = "str.<";
    Z3_mk_str_le(s, t) = "str.<=";
    Z3_mk_seq_extract(s, start, length) = "str.substr";
    Z3_mk_seq_replace(s, old, new) = "str.replace";
    Z3_mk_seq_replace_all(s, old, new) = "str.replace_all";
    Z3_mk_seq_replace_re(s, old, new) = "str.replace_re";
    Z3_mk_seq_replace_re_all(s, old, new) = "str.replace_re_all";
    Z3_mk_seq_at(s, index) = "str.at";
    Z3_mk_seq_nth(s, index) = "seq.nth";
    Z3_mk_seq_power(s, count) = "seq.power";
    Z3_mk_seq_length(s) = "str.len";
    Z3_mk_seq_index(s, part, start) = "str.indexof";
    Z3_mk_seq_last_index(s, part) = "seq.last_indexof";
    Z3_mk_str_to_int(s) = "str.to_int";
    Z3_mk_int_to_str(number) = "str.from_int";
    Z3_mk_string_to_code(s) = "str.to_code";
    Z3_mk_string_from_code(code) = "str.from_code";
    Z3_mk_ubv_to_str(bits) = "str.from_ubv";
    Z3_mk_sbv_to_str(bits) = "str.from_sbv";
    Z3_mk_seq_to_re(s) = "str.to_re";
    Z3_mk_seq_in_re(s, r) = "str.in_re";
    Z3_mk_re_plus(r) = "re.+";
    Z3_mk_re_star(r) = "re.*";
    Z3_mk_re_option(r) = "re.opt";
    Z3_mk_re_range(low, high) = "re.range";
    Z3_mk_re_complement(r) = "re.comp";
    Z3_mk_re_diff(r, other) = "re.diff";
    Z3_mk_char[code]() = "Char";
    Z3_mk_char_le(a, b) = "char.<=";
    Z3_mk_char_to_int(a) = "char.to_int";
    Z3_mk_char_to_bv(a) = "char.to_bv";
    Z3_mk_char_from_bv(bits) = "char.from_bv";
    Z3_mk_char_is_digit(a) = "char.is_digit";
}

lists! {
    Z3_mk_seq_concat = folded_right "str.++";
    Z3_mk_re_union = folded "re.union";
    Z3_mk_re_concat = folded "re.++";
    Z3_mk_re_intersect = folded "re.inter";
}

export! {
    fn Z3_mk_string(c, text: Bytes) -> Ast {
        let mut rest = &text.0[..];
        string(c, std::iter::from_fn(|| {
            let (code, length) = escape(rest).or(rest.first().map(|&byte| (byte.into(), 1)))?;
            rest = &rest[length..];
            Some(code)
        }))?
    }
    fn Z3_mk_lstring(c, count: u32, bytes: Vec<u8> [count]) -> Ast {
        string(c, bytes.into_iter().map(u32::from))?
    }
    fn Z3_mk_u32string(c, count: u32, codes: Vec<u32> [count]) -> Ast { string(c, codes)? }
    fn Z3_mk_seq_empty(c, sort: Sort) -> Ast {
        if sort == Sort::Str { string(c, [])? } else { c.app(Op::Typed("seq.empty", sort), &[])? }
    }
    fn Z3_mk_re_empty(c, sort: Sort) -> Ast { language(c, "re.none", sort)? }
    fn Z3_mk_re_full(c, sort: Sort) -> Ast { language(c, "re.all", sort)? }
    fn Z3_mk_re_allchar(c, sort: Sort) -> Ast { language(c, "re.allchar", sort)? }
    fn Z3_mk_re_power(c, r: Ast, count: u32) -> Ast { c.indexed("re.^", &[count], &[r])? }
    /// An upper bound of 0 is none.
    fn Z3_mk_re_loop(c, r: Ast, least: u32, most: u32) -> Ast {
        c.indexed("re.loop", &[least, most][..=usize::from(most > 0)], &[r])?
    }

    fn Z3_is_string(_c, ast: Ast) -> bool { matches!(ast.literal(), Some(Value::Str(_))) }
    fn Z3_get_string(_c, ast: Ast) -> Bytes { Bytes(escaped(text(&ast)?, is_printable)) }
    fn Z3_get_lstring(c, ast: Ast, length: Out<u32>) -> Bytes {
        let bytes = escaped(text(&ast)?, |byte| byte != 0);
        length.set(c, bytes.len() as u32);
        Bytes(bytes)
    }
    fn Z3_get_string_length(_c, ast: Ast) -> u32 { u32::try_from(&text(&ast)?.len())? }
    fn Z3_get_string_contents(c, ast: Ast, count: u32, codes: Out<u32> [count]) {
        if text(&ast)?.len() != i64::from(count) {
            return Err(expected("the length of the string"));
        }
        codes.fill(c, text(&ast)?.code_points());
    }
}
