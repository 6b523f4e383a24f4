//! Each typed method for patterns and library functions builds the operator that it names.

use ropewalk::{Bool, Dialect, ErrorKind, Int, Pattern, Seq, Solver, Str, Verdict};

fn assert_all(facts: impl IntoIterator<Item = Bool>) {
    let mut solver = Solver::new();
    assert_eq!(solver.check(), Verdict::Sat);
    let model = solver.model().unwrap();
    facts.into_iter().for_each(|fact| assert!(model.eval(&fact).unwrap(), "{fact}"));
}

#[test]
fn patterns() {
    for (dialect, template) in
        [(Dialect::Python, r"\g<1>"), (Dialect::Java, "$1"), (Dialect::Re2, r"\1"), (Dialect::Pcre, "${1}")]
    {
        let pattern = Pattern::new(dialect, "a(b)", "i").unwrap();
        assert_all([
            pattern.test("xAb") & !Str::from("xab").matches(pattern.language()),
            pattern.search("😀ab").equals(1),
            pattern.exec("aB").get(1).equals("B"),
            pattern.replace("abab", template).equals("bb"),
            pattern.replace_n("abab", template, 1).equals("bab"),
        ]);
        assert_eq!(Pattern::new(dialect, r"\K", "").unwrap_err().kind(), &ErrorKind::Term);
        let term = pattern.test(Str::var("x")).term().unwrap();
        assert_eq!(term.operator().apply(&term.children()), Ok(term));
    }
}

#[test]
fn functions() {
    let s = |text: &str| Str::from(text);
    assert_all([
        s("abc").js_slice(-2, 9).equals("bc") & s("abc").js_substring(2, 0).equals("ab"),
        s(" a ").js_trim().equals("a")
            & s(" a ").js_trim_start().equals("a ")
            & s(" a ").js_trim_end().equals(" a"),
        s("a").js_pad_start(3, "0").equals("00a")
            & s("a").js_pad_end(2, "0").equals("a0")
            & s("a").js_repeat(2).equals("aa"),
        s("É").js_to_lower_case().equals("é") & s("ß").js_to_upper_case().equals("SS"),
        s("0x1f").js_parse_int(0).equals(31) & s("x").js_parse_int_is_nan(10),
        s("é").js_encode_uri_component().equals("%C3%A9") & s("%41").js_decode_uri_component().equals("A"),
        s("%").js_is_well_formed()
            & !s("%").js_is_decodable()
            & Seq::of(["a", "b"]).js_join(",").equals("a,b"),
        s("abc").memset("x", 2).equals("xxc")
            & s("abc").strlcpy("xyz", 2).equals("x\0c")
            & s("a\0c").strlcat("xy", 3).equals("ax\0"),
        s("a").strcasecmp("A").equals(0)
            & s("\0a").memcmp("\0b", 2).equals(-1)
            & s("\0a").memchr("a", 2).equals(1),
        s("aab").strspn("a").equals(2) & s("aab").strcspn("a").equals(0) & s(",a,b").strtok(",").equals("a"),
        s("010x").strtol(0).equals(8) & s("010x").strtol_end(0).equals(3),
        Str::c_format("%02x", &[Int::from(10).term().unwrap()]).equals("0a"),
        s("....").snprintf(3, "%s", &[s("abc").term().unwrap()]).equals("ab\0."),
    ]);
}
