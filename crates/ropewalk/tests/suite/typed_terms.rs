//! Each constructor of the library builds what its SMT-LIB spelling does.

use ropewalk::{BitVec, Bool, Int, JsRegex, Regex, Str, parse_assertions};

const DECLARATIONS: &str = "(declare-const p Bool) (declare-const q Bool) (declare-const m Int) \
    (declare-const n Int) (declare-const x String) (declare-const y String) (declare-const z String) \
    (declare-const a (_ BitVec 8)) (declare-const b (_ BitVec 8)) \
    (define-const r RegLan (str.to_re \"r\")) (define-const s RegLan (str.to_re \"s\"))";

/// A script can only assert, so each term is compared inside a formula.
macro_rules! spelled {
    ($sort:ident: $($term:expr => $text:expr,)*) => {$({
        let term: $sort = $term;
        let script = format!("{DECLARATIONS} (assert (= {0} (ite p {0} {0})))", $text);
        let built = term.equals($sort::ite(Bool::var("p"), &term, &term));
        assert_eq!(parse_assertions(script).unwrap(), [built], "{}", stringify!($term));
    })*};
}

#[test]
fn logic_and_integers() {
    let ([p, q], [m, n]) = (["p", "q"].map(Bool::var), ["m", "n"].map(Int::var));
    spelled! { Bool:
        !&p => "(not p)", &p & &q => "(and p q)", &p | &q => "(or p q)", &p ^ &q => "(xor p q)",
        p.implies(&q) => "(=> p q)", Bool::all([&p, &q, &p]) => "(and p q p)", Bool::any([&p, &q]) => "(or p q)",
        Bool::all([true; 0]) => "true", Bool::any([true; 0]) => "false", Int::distinct([0; 0]) => "true",
        m.lt(&n) => "(< m n)", m.le(&n) => "(<= m n)", m.gt(&n) => "(> m n)", m.ge(&n) => "(>= m n)",
        m.differs(&n) => "(distinct m n)", Int::distinct([&m, &n, &-&m]) => "(distinct m n (- m))",
    }
    spelled! { Int:
        &m + 1 => "(+ m 1)", &m - &n => "(- m n)", &m * 3 => "(* m 3)", m.abs() => "(abs m)",
        m.div_euclid(&n) => "(div m n)", m.rem_euclid(&n) => "(mod m n)",
        Int::sum([&m, &n, &m]) => "(+ m n m)", Int::sum([1; 0]) => "0",
        u128::MAX.into() => "340282366920938463463374607431768211455",
    }
}

#[test]
fn strings() {
    let ([x, y, z], [m, n]) = (["x", "y", "z"].map(Str::var), ["m", "n"].map(Int::var));
    let r = Regex::from("r");
    spelled! { Bool:
        x.contains(&y) => "(str.contains x y)", x.matches(&r) => "(str.in_re x r)",
        x.starts_with(&y) => "(str.prefixof y x)", x.ends_with(&y) => "(str.suffixof y x)",
        x.lt(&y) => "(str.< x y)", x.le(&y) => "(str.<= x y)", x.is_digit() => "(str.is_digit x)",
    }
    spelled! { Int:
        x.len() => "(str.len x)", x.to_int() => "(str.to_int x)", x.to_code() => "(str.to_code x)",
        x.index_of(&y, &n) => "(str.indexof x y n)", x.last_index_of(&y) => "(str.last_indexof x y)",
        x.index_of_regex(&r, &n) => "(str.indexof_re x r n)",
    }
    spelled! { Str:
        &x + 'é' => r#"(str.++ x "\u{e9}")"#, Str::concat([&x, &y, &z]) => "(str.++ x y z)",
        Str::concat([""; 0]) => r#""""#, r"\u{41}".into() => r#""\u{5c}u{41}""#,
        x.at(&n) => "(str.at x n)", x.substr(&m, &n) => "(str.substr x m n)",
        x.replace_first(&y, &z) => "(str.replace x y z)", x.replace_all(&y, &z) => "(str.replace_all x y z)",
        x.replace_regex_first(&r, &z) => "(str.replace_re x r z)",
        x.replace_regex_all(&r, &z) => "(str.replace_re_all x r z)",
        x.update(&n, &y) => "(str.update x n y)", x.reverse() => "(str.rev x)", x.repeat(3) => "(str.repeat x 3)",
        x.to_lower() => "(str.to_lower x)", x.to_upper() => "(str.to_upper x)",
        n.to_str() => "(str.from_int n)", n.to_char() => "(str.from_code n)",
    }
}

#[test]
fn languages() {
    let [r, s] = ["r", "s"].map(Regex::from);
    spelled! { Regex:
        Regex::none() => "re.none", Regex::all() => "re.all", Regex::any_char() => "re.allchar",
        Regex::range('a', 'z') => r#"(re.range "a" "z")"#, Str::var("x").into() => "(str.to_re x)",
        &r + &s => "(re.++ r s)", &r | &s => "(re.union r s)", &r & &s => "(re.inter r s)",
        &r - &s => "(re.diff r s)", !&r => "(re.comp r)",
        Regex::concat([&r, &s, &r]) => "(re.++ r s r)", Regex::union([&r, &s]) => "(re.union r s)",
        Regex::concat([""; 0]) => r#"(str.to_re "")"#, Regex::union([""; 0]) => "re.none",
        r.star() => "(re.* r)", r.plus() => "(re.+ r)", r.optional() => "(re.opt r)",
        r.repeat(2, 5) => "((_ re.loop 2 5) r)", r.at_least(2) => "((_ re.loop 2) r)",
    }
}

#[test]
fn bit_vectors() {
    let [a, b] = ["a", "b"].map(|name| BitVec::var(name, 8));
    spelled! { Bool:
        a.ult(&b) => "(bvult a b)", a.ule(&b) => "(bvule a b)", a.ugt(&b) => "(bvugt a b)",
        a.uge(&b) => "(bvuge a b)", a.slt(&b) => "(bvslt a b)", a.sle(&b) => "(bvsle a b)",
        a.sgt(&b) => "(bvsgt a b)", a.sge(&b) => "(bvsge a b)",
        a.uadd_overflows(&b) => "(bvuaddo a b)", a.sadd_overflows(&b) => "(bvsaddo a b)",
        a.ssub_overflows(&b) => "(bvssubo a b)", a.umul_overflows(&b) => "(bvumulo a b)",
        a.smul_overflows(&b) => "(bvsmulo a b)",
    }
    spelled! { Int: a.to_unsigned() => "(ubv_to_int a)", a.to_signed() => "(sbv_to_int a)", }
    spelled! { BitVec:
        BitVec::literal(-1, 8) => "#xff", -&a => "(bvneg a)", !&a => "(bvnot a)",
        &a + &b => "(bvadd a b)", &a - &b => "(bvsub a b)", &a * &b => "(bvmul a b)", &a << &b => "(bvshl a b)",
        &a & &b => "(bvand a b)", &a | &b => "(bvor a b)", &a ^ &b => "(bvxor a b)",
        a.udiv(&b) => "(bvudiv a b)", a.urem(&b) => "(bvurem a b)", a.sdiv(&b) => "(bvsdiv a b)",
        a.srem(&b) => "(bvsrem a b)", a.smod(&b) => "(bvsmod a b)", a.lshr(&b) => "(bvlshr a b)",
        a.ashr(&b) => "(bvashr a b)", a.concat(&b) => "(concat a b)", a.extract(5, 2) => "((_ extract 5 2) a)",
        a.zero_extend(3) => "((_ zero_extend 3) a)", a.sign_extend(3) => "((_ sign_extend 3) a)",
        Int::var("n").to_bit_vec(4) => "((_ int_to_bv 4) n)", Str::var("x").wrapped_len(4) => "((_ str.len_bv 4) x)",
    }
}

#[test]
fn javascript() {
    let ([x, y], n) = (["x", "y"].map(Str::var), Int::var("n"));
    let re = JsRegex::new("(a)+", "i").unwrap();
    spelled! { Bool: re.test(&x) => r#"(js.test x "(a)+" "i")"#, }
    spelled! { Regex: re.language() => r#"(re.from_ecma2020_flags "(a)+" "i")"#, }
    spelled! { Int:
        re.search(&x) => r#"(js.search x "(a)+" "i")"#,
        re.split(&x).len() => r#"(seq.len (js.split x "(a)+" "i"))"#,
    }
    spelled! { Str:
        re.exec(&x).get(1) => r#"(seq.nth (js.exec x "(a)+" "i") 1)"#,
        re.matches(&x).get(&n) => r#"(seq.nth (js.match x "(a)+" "i") n)"#,
        re.replace(&x, "$1") => r#"(js.replace x "(a)+" "i" "$1")"#,
        re.replace_n(&x, &y, &n) => r#"(js.replace_n x "(a)+" "i" y n)"#,
    }
}

#[test]
fn c_library() {
    let ([x, y], n) = (["x", "y"].map(Str::var), Int::var("n"));
    spelled! { Bool: x.overflows(&y) => "(c.overflows x y)", }
    spelled! { BitVec: x.strlen(8) => "((_ c.strlen 8) x)", x.strnlen(&n, 8) => "((_ c.strnlen 8) x n)", }
    spelled! { Int:
        x.strcmp(&y) => "(c.strcmp x y)", x.strncmp(&y, &n) => "(c.strncmp x y n)",
        x.strchr(&y) => "(c.strchr x y)", x.strrchr(&y) => "(c.strrchr x y)", x.strstr(&y) => "(c.strstr x y)",
    }
    spelled! { Str:
        x.c_str() => "(c.str x)", x.strcpy(&y) => "(c.strcpy x y)", x.strncpy(&y, &n) => "(c.strncpy x y n)",
        x.strcat(&y) => "(c.strcat x y)", x.strncat(&y, &n) => "(c.strncat x y n)",
        x.memcpy(&y, &n) => "(c.memcpy x y n)",
    }
}
