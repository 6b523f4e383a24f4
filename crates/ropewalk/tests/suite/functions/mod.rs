//! The functions of JavaScript and C, against Node.js and the C library.

mod harness;

use base::chars;
use ropewalk::Session;
use serde_json::json;

use self::harness::{Oracle, literal, satisfied, value};

const NODE: Oracle = Oracle { program: ["node", "-e", include_str!("oracle.js")], last: 0xFFFF };
/// The last byte is the oracle's canary.
const LIBC: Oracle = Oracle { program: ["python3", "-c", include_str!("oracle.py")], last: 0xFE };

const TEXT: &str = "a|b|c|😀";
const SPACED: &str = "a|b| |\t|\n|\u{a0}|\u{feff}|\u{85}|\u{180e}";
const INDEX: &str = "#|-7|-2|-1|0|1|2|3|5|9";
const CASED: &str = "a|K|K|ß|İ|ŉ|ǅ|Σ|Σ|σ|.|\u{345}|ʰ| |𐐀|𐐨|«|»|\0";
const NUMERAL: &str = " |-|+|0|0|1|7|9|0x|0X|f|Z|_|9007199254740993|7fffffffffffffff|9223372036854775808";
const UNESCAPED: &str = "a|~|%|/| |é|€|\u{7ff}|\u{ffff}|😀|\u{10ffff}|«|»";
const ESCAPED: &str =
    "a|é|«|%41|%2f|%25|%C3%A9|%c3|%A9|%E2%82%aC|%F0%9F%98%80|%F4%8F%BF%BF|%ED%A0%80|%C0%80|%";
const BUFFER: &str = "\0|a|a|b|B|,|é";
const SIZE: &str = "#|0|1|2|3|4|6";
const NUMBER: &str = "#|0|1|-1|9|10|-128|255|256|65535|2147483647|2147483648|-2147483649|9223372036854775807";

#[test]
fn slices_and_padding_agree_with_node() {
    NODE.check(&[
        ("(js.slice a b c)", "a.slice(b, c)", &[TEXT, INDEX, INDEX]),
        ("(js.slice a b)", "a.slice(b)", &[TEXT, INDEX]),
        ("(js.substring a b c)", "a.substring(b, c)", &[TEXT, INDEX, INDEX]),
        ("(js.substring a b)", "a.substring(b)", &[TEXT, INDEX]),
        ("(js.trim a)", "a.trim()", &[SPACED]),
        ("(js.trimStart a)", "a.trimStart()", &[SPACED]),
        ("(js.trimEnd a)", "a.trimEnd()", &[SPACED]),
        ("(js.padStart a b c)", "a.padStart(b, c)", &[TEXT, INDEX, TEXT]),
        ("(js.padEnd a b)", "a.padEnd(b)", &[TEXT, INDEX]),
        ("(js.repeat a b)", "a.repeat(Math.max(b, 0))", &[TEXT, INDEX]),
        (
            "(js.join (seq.++ (seq.unit a) (as seq.empty (Seq String)) (seq.unit b)) c)",
            "[a, b].join(c)",
            &[TEXT, TEXT, TEXT],
        ),
        (r#"(js.join (js.split a "(b)|" "") b)"#, "a.split(/(b)|/).join(b)", &["a|b|c", "-|b"]),
        (r#"(js.join (js.split a "b+|c" "y") b)"#, "a.split(/b+|c/y).join(b)", &[TEXT, "-|b"]),
    ]);
}

#[test]
fn recodings_agree_with_node() {
    NODE.check(&[
        ("(js.toLowerCase a)", "a.toLowerCase()", &[CASED]),
        ("(js.toUpperCase a)", "a.toUpperCase()", &[CASED]),
        ("(js.encodeURIComponent a)", "orEmpty(() => encodeURIComponent(a))", &[UNESCAPED]),
        ("(js.decodeURIComponent a)", "orEmpty(() => decodeURIComponent(a))", &[ESCAPED]),
        ("(js.isWellFormed a)", "succeeds(() => encodeURIComponent(a))", &[UNESCAPED]),
        ("(js.isDecodable a)", "succeeds(() => decodeURIComponent(a))", &[ESCAPED]),
        (
            r#"(str.replace_table a "aab" "b" "b" "a" "a" "ab" "ab" "!" "ca" "")"#,
            "a.replace(/aab|b|a|ab|ca/g, (key) => ({aab: 'b', b: 'a', a: 'ab', ca: ''})[key])",
            &["a|a|b|c|d"],
        ),
    ]);
}

#[test]
fn parse_int_agrees_with_node() {
    NODE.check(&[
        ("(js.parseInt a)", "safe(parseInt(a))", &[NUMERAL]),
        ("(js.parseInt a 10)", "safe(parseInt(a, 10))", &[NUMERAL]),
        ("(js.parseInt a 16)", "safe(parseInt(a, 16))", &[NUMERAL]),
        ("(js.parseInt a 36)", "safe(parseInt(a, 36))", &[NUMERAL]),
        ("(js.parseIntIsNaN a)", "isNaN(parseInt(a))", &[NUMERAL]),
        ("(js.parseIntIsNaN a 2)", "isNaN(parseInt(a, 2))", &[NUMERAL]),
    ]);
}

#[test]
fn buffers_agree_with_the_c_library() {
    LIBC.check(&[
        ("(c.strlcpy a b c)", "written(bsd.strlcpy, a, b, c)", &[BUFFER, BUFFER, SIZE]),
        (
            r#"(c.strlcat (str.++ a "\u{0}") b c)"#,
            r"written(bsd.strlcat, a + b'\0', b, c)",
            &[BUFFER, BUFFER, SIZE],
        ),
        ("(c.memset a b c)", r"written(libc.memset, a, (b + b'\0')[0], c)", &[BUFFER, BUFFER, SIZE]),
        ("(c.strcasecmp a b)", "sign(libc.strcasecmp(a, b))", &[BUFFER, BUFFER]),
        ("(c.memcmp a b c)", "sign(libc.memcmp(memory(a), memory(b), c))", &[BUFFER, BUFFER, SIZE]),
        ("(c.memchr a b c)", "memchr(a, b, c)", &[BUFFER, BUFFER, SIZE]),
        (r#"(c.strspn a "a,")"#, "libc.strspn(a, b'a,')", &[BUFFER]),
        (r#"(c.strcspn a "b,\u{0}a")"#, "libc.strcspn(a, b'b,')", &[BUFFER]),
        (r#"(c.strtok a ",b")"#, "strtok(a, b',b')", &[BUFFER]),
    ]);
}

#[test]
fn numbers_and_formats_agree_with_the_c_library() {
    LIBC.check(&[
        ("(c.strtol a 10)", "libc.strtol(a, None, 10)", &[NUMERAL]),
        ("(c.strtol a 0)", "libc.strtol(a, None, 0)", &[NUMERAL]),
        ("(c.strtol a 16)", "libc.strtol(a, None, 16)", &[NUMERAL]),
        ("(c.strtol_end a 0)", "strtol_end(a, 0)", &[NUMERAL]),
        (
            r#"(c.snprintf a b "<%s>%%" c)"#,
            "written(libc.snprintf, a, b, b'<%s>%%', c)",
            &[BUFFER, SIZE, BUFFER],
        ),
        (r#"(c.format "%d,%lu" a b)"#, "printed(b'%d,%lu', a, b)", &[NUMBER, NUMBER]),
        (r#"(c.format "%+05hhi|%-4.2hu|" a b)"#, "printed(b'%+05hhi|%-4.2hu|', a, b)", &[NUMBER, NUMBER]),
        (r#"(c.format "%02x % .0d" a b)"#, "printed(b'%02x % .0d', a, b)", &[NUMBER, NUMBER]),
        (r#"(c.format "%hX,%hho" a b)"#, "printed(b'%hX,%hho', a, b)", &[NUMBER, NUMBER]),
        (r#"(c.format "%4.2s%-2c" a b)"#, "printed(b'%4.2s%-2c', a, b)", &[BUFFER, NUMBER]),
        (r#"(c.format "%hd" ((_ int_to_bv 16) a))"#, "printed(b'%hd', a)", &[NUMBER]),
    ]);
}

/// This takes a Node with the same version of Unicode.
#[test]
fn the_case_of_every_character_agrees_with_node() {
    let text = String::from_iter(
        (0..0x20000).filter_map(char::from_u32).filter(|char| char.is_lowercase() || char.is_uppercase()),
    );
    let units = json!(Vec::from_iter(text.encode_utf16()));
    let calls = ["process.versions.unicode", "a.toLowerCase()", "a.toUpperCase()"]
        .map(|call| (call, vec![units.clone()]));
    let Some(results) = NODE.ask(&calls).filter(|results| results[0] == json!(chars("17.0"))) else { return };
    for (name, result) in ["js.toLowerCase", "js.toUpperCase"].into_iter().zip(&results[1..]) {
        assert!(value(&mut satisfied(""), &format!("({name} {})", literal(&units))) == *result, "{name}");
    }
}

/// The solver's automata are made apart from the evaluator. Each subject lies in the preimage of just its result.
#[test]
fn preimages_agree_with_the_evaluator() {
    let mut rng = fastrand::Rng::with_seed(3);
    let cased =
        Vec::from_iter((0..0x20000).filter(|&code| {
            char::from_u32(code).is_some_and(|char| char.is_lowercase() || char.is_uppercase())
        }));
    for round in 0..200 {
        let mut code = |_| match rng.u8(..6) {
            0 => 0x3A3,
            1 | 2 => cased[rng.usize(..cased.len())],
            _ => rng.u32(..) % [0x80, 0x800, 0x10000, 0x110000][rng.usize(..4)],
        };
        let points = Vec::from_iter((0..3).map(&mut code));
        let spelt = |&point: &u32| {
            js::utf16::halves(point)
                .filter(|_| point > 0x2FFFF || round % 3 == 0)
                .map_or(vec![point], Vec::from)
        };
        let mut subject = literal(&json!(Vec::from_iter(points.iter().flat_map(spelt))));
        let name = ["toLowerCase", "toUpperCase", "encodeURIComponent", "decodeURIComponent"][round % 4];
        if round % 4 == 3 {
            subject = literal(&value(&mut satisfied(""), &format!("(js.encodeURIComponent {subject})")));
        }
        let result = literal(&value(&mut satisfied(""), &format!("(js.{name} {subject})")));
        // The choice keeps the subject from being substituted, and the other string is too long to matter.
        let near = format!("(re.union (str.to_re {subject}) ((_ re.^ 40) (str.to_re \"z\")))");
        let script = format!(
            "(declare-const x String)(assert (str.in_re x {near}))(define-const same Bool (= (js.{name} x) {result}))
            (check-sat-assuming (same))(check-sat-assuming ((not same) (< (str.len x) 40)))"
        );
        assert_eq!(Session::new().run(&script).unwrap(), "sat\nunsat\n", "{script}");
    }
}
