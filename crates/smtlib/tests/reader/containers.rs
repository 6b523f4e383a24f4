//! Datatypes, arrays, sets and sequences, in the spellings of Z3 and cvc5.

use ropewalk_smtlib::{Reader, Source, build};
use term::{Constructor, Datatype, Field, Shape, Sort, TermId, Terms};

use crate::{DECLARATIONS, transcript};

const CONTAINERS: &str = "(declare-datatype Option (par (T) ((none) (some (val T)))))\
    (declare-datatypes ((Tree 0) (Forest 0)) (((node (label String) (children Forest))) ((nil) (cons (head Tree) (tail Forest)))))\
    (declare-const o (Option Int))(declare-const w Forest)(declare-const n Tree)(declare-const m (Array String Int))\
    (declare-const x (Set Int))(declare-const y (Array Int Bool))(declare-const u (Seq Int))(declare-const v (Seq String))";

/// The outcomes of a script that starts on line 2.
fn read(script: &str) -> String {
    transcript(format!("{DECLARATIONS}{CONTAINERS}\n{script}")).join("; ")
}

/// Each formula prints as the one beside it, which reads back as itself.
fn check_spellings(prelude: &str, rows: &[(&str, &str)]) {
    for (written, printed) in rows {
        assert_eq!(read(&format!("{prelude}(assert {written})")), *printed, "{written}");
        assert_eq!(read(&format!("{prelude}(assert {printed})")), *printed);
    }
}

#[test]
fn constructors_testers_and_selectors() {
    check_spellings(
        "",
        &[
            ("(= o (some 1))", "(= o ((as some (Option Int)) 1))"),
            ("(= o none)", "(= o (as none (Option Int)))"),
            (
                "(val (val (some (some p))))",
                "(val (val ((as some (Option (Option Bool))) ((as some (Option Bool)) p))))",
            ),
            ("(and (is-cons w) (|is-nil| w))", "(and ((_ is cons) w) ((_ is nil) w))"),
            ("((_ is (cons (Tree Forest) Forest)) w)", "((_ is cons) w)"),
            ("((_ is (as some (Option Int))) o)", "((_ is some) o)"),
            ("(= (as nil Forest) ((as tail Forest) w))", "(= nil (tail w))"),
            ("(= n ((_ update-field label) n s))", "(= n (node s (children n)))"),
            ("(= w ((_ update tail) w nil))", "(= w (ite ((_ is cons) w) (cons (head w) nil) w))"),
        ],
    );
}

#[test]
fn the_first_case_that_fits_counts() {
    check_spellings(
        "",
        &[
            ("(match o ((none p) ((some k) (< k i))))", "(ite ((_ is none) o) p (< (val o) i))"),
            ("(match w (((cons _ _) p) (_ q)))", "(ite ((_ is cons) w) p q)"),
            ("(match w ((other (= other w)) (nil p)))", "(= w w)"),
            ("(match w ((nil p) (nil q) ((cons h s) (= s w))))", "(ite ((_ is nil) w) p (= (tail w) w))"),
            (
                "(and (match n (((node t c) (match c ((nil (= s t)) (t p)))))) (= s t))",
                "(and (ite ((_ is nil) (children n)) (= s (label n)) p) (= s t))",
            ),
        ],
    );
}

#[test]
fn the_older_syntax_of_z3() {
    check_spellings(
        "(declare-datatypes (T) ((Rose (rose (top T) (below Bed))) (Bed bare (row (first Rose) (rest (Bed T))))))\
         (declare-datatypes () ((Colour red (green))))(declare-datatype Side (left right))(declare-const b (Bed Int))",
        &[
            (
                "(= (below (first b)) (rest b) bare)",
                "(and (= (below (first b)) (rest b)) (= (rest b) (as bare (Bed Int))))",
            ),
            ("(and (distinct red green) (is-left right))", "(and (distinct red green) ((_ is left) right))"),
        ],
    );
}

#[test]
fn the_arguments_choose_among_members_of_one_name() {
    let prelude = "(declare-datatype Chain ((nil) (cons (head Int) (tail Chain))))(declare-const c Chain)(declare-const head Int)";
    assert_eq!(
        read(&format!(
            "{prelude}(assert (and (= c (cons head (as nil Chain))) (= (head c) head) (= (head w) n) (is-nil w)))"
        )),
        "(and (= c (cons head nil)) (= (head c) head) (= (head w) n) ((_ is nil) w))"
    );
    assert!(read(&format!("{prelude}(assert (= c nil))")).ends_with("give its sort with 'as'"));
    assert!(read(&format!("{prelude}(assert (= c (tail 1)))")).ends_with("fits none of them here"));
}

#[test]
fn members_hide_operators() {
    let script = "(declare-datatype E ((const (store Int)) (set.empty)))\
        (assert (= (store ((as const E) 1)) (select ((as const (Array Int Int)) 0) 1)))\
        (assert (and (is-const (as set.empty E)) (= x (as set.empty (Set Int)))))";
    assert_eq!(
        read(script),
        "(= (store (const 1)) (select ((as const (Array Int Int)) 0) 1)); \
         (and ((_ is const) set.empty) (= x (as set.empty (Set Int))))"
    );
}

#[test]
fn sets_in_both_spellings() {
    check_spellings(
        "(declare-fun g ((Array Int Bool)) Bool)(define-fun z () (Set Int) y)",
        &[
            ("(= m (store m s (select m t)))", "(= m (store m s (select m t)))"),
            ("(set.member i (set.insert 1 2 x))", "(set.member i (set.insert 2 (set.insert 1 x)))"),
            ("(select (store x 1 false) i)", "(set.member i (store x 1 false))"),
            ("(subset x (set.singleton 1))", "(= (set.minus x (set.singleton 1)) (as set.empty (Set Int)))"),
            ("(set.is_empty (union x x x))", "(= (set.union (set.union x x) x) (as set.empty (Set Int)))"),
            ("(g ((_ map not) y))", "(g (setminus ((as const (Array Int Bool)) true) y))"),
            ("(g ((_ map (and (Bool Bool) Bool)) y x))", "(g (intersection y x))"),
            ("(= x ((_ map or) x y) z)", "(and (= x (set.union x y)) (= (set.union x y) y))"),
            ("(g (ite p x y))", "(g (ite p x y))"),
            ("(g (as set.empty (Set Int)))", "(g ((as const (Array Int Bool)) false))"),
            ("(= 1 (seq.len (seq.unit z)))", "(= 1 (seq.len ((as seq.unit (Seq (Set Int))) y)))"),
        ],
    );
}

#[test]
fn sequences_share_the_operators_of_strings() {
    check_spellings(
        "",
        &[
            (
                "(= u (str.++ (str.rev u) (seq.repeat (seq.unit i) 9)))",
                "(= u (seq.++ (seq.rev u) (seq.repeat (seq.unit i) 9)))",
            ),
            (
                "(= (str.len u) (seq.indexof u (str.at u 0)))",
                "(= (seq.len u) (seq.indexof u (seq.at u 0) 0))",
            ),
            (
                "(= u (str.update u 0 (as seq.empty (Seq Int))))",
                "(= u (seq.update u 0 (as seq.empty (Seq Int))))",
            ),
            (r#"(= v (seq.++ (js.split s "," "") v))"#, r#"(= v (seq.++ (js.split s "," "") v))"#),
        ],
    );
}

#[test]
fn the_unit_of_a_character_is_a_string() {
    check_spellings(
        "(define-fun one ((c String)) (Seq String) (seq.unit c))(define-fun e () String (seq.unit \"e\"))",
        &[
            (
                r#"(= v (seq.++ (seq.unit "a") (seq.unit s)))"#,
                r#"(= v (seq.++ (seq.unit "a") (seq.unit s)))"#,
            ),
            (
                r#"(= (seq.++ (seq.unit "a") (seq.unit "b")) s e)"#,
                r#"(and (= (str.++ "a" "b") s) (= s "e"))"#,
            ),
            (
                r#"(= i (f (seq.++ (seq.unit "a") s) (str.to_code (seq.unit "b"))))"#,
                r#"(= i (f (str.++ "a" s) (str.to_code "b")))"#,
            ),
            ("(= i (seq.len (seq.unit (_ Char 97))))", r#"(= i (str.len "a"))"#),
            ("(let ((c (_ Char 97))) (= i (seq.len (seq.unit c))))", r#"(= i (str.len "a"))"#),
            (
                r#"(= (seq.len (seq.unit (_ Char 97))) (seq.len (seq.unit "a")))"#,
                r#"(= (str.len "a") (seq.len (seq.unit "a")))"#,
            ),
            ("(= s (seq.unit (ite p (_ Char 97) (seq.nth t i))))", r#"(= s (ite p "a" (seq.nth t i)))"#),
            ("(= s (str.power t 2))", "(= s (str.repeat t 2))"),
            ("(= v (one (seq.nth s i)))", "(= v ((as seq.unit (Seq String)) (seq.nth s i)))"),
        ],
    );
}

#[test]
fn errors_say_what_and_where() {
    for (script, column, words) in [
        ("(declare-datatype L ((next (prev L))))", 19, "the datatype L is ill-founded"),
        ("(declare-datatypes ((A 0) (B 0)) (((a1 (b1 B))) ((b2 (a2 (Array Int A))))))", 22, "ill-founded"),
        (
            "(declare-datatype L ((leaf) (fun (body (Array L Bool)))))",
            19,
            "recursive in the index of an array",
        ),
        ("(declare-datatype N (par (T) ((flat) (deep (more (N (Seq T)))))))", 19, "may involve 4096 sorts"),
        ("(declare-datatype L ())", 19, "needs a constructor"),
        ("(declare-datatype L ((c) (c)))", 19, "two constructors 'c'"),
        ("(declare-datatype L ((c (k Int)) (d (k Int))))", 19, "two selectors 'k'"),
        ("(declare-datatype L ((c (k RegLan))))", 19, "cannot hold RegLan"),
        ("(declare-datatype L ((p)))", 23, "'p' is already declared"),
        ("(declare-datatype L (par (T T) ((c))))", 29, "bound twice"),
        ("(declare-datatype Tree ((c)))", 19, "already declared"),
        ("(declare-datatypes ((L 1)) (((c))))", 29, "has the arity 1"),
        ("(declare-datatypes ((L 0) (M 0)) (((c))))", 40, "expected '('"),
        ("(declare-datatypes ((L 4000000000)) ())", 22, "999 parameters"),
        ("(declare-fun head (Int) Int)", 14, "already declared"),
        ("(declare-const nil Int)", 16, "already declared"),
        ("(declare-const z (Option RegLan))", 18, "cannot hold RegLan"),
        ("(declare-const z (Array Int Int Int))", 19, "several indices"),
        ("(declare-const z Set)", 18, "takes 1 argument"),
        ("(declare-const z (Bag Int))", 19, "bags are not supported"),
        ("(declare-const z (Tuple Int Int))", 19, "tuples are not supported"),
        ("(assert (= (some r) o))", 13, "cannot hold RegLan"),
        ("(assert (= (seq.unit r) u))", 13, "cannot hold RegLan"),
        ("(assert (= (as none (Option Bool)) none))", 36, "needs 'as'"),
        ("(assert (= o (as none Tree)))", 18, "does not have the sort Tree"),
        ("(assert (= o ((as some (Option Int)) s)))", 38, "needs Int as argument 1"),
        ("(assert (= w cons))", 14, "takes 2 arguments, not 0"),
        ("(assert (= s (label w)))", 21, "needs Tree as argument 1, not Forest"),
        ("(assert ((_ is head) w))", 16, "unknown constructor 'head'"),
        ("(assert (match w ((nil p))))", 10, "has no case for 'cons'"),
        ("(assert (match w ((nil p) (_ 1))))", 30, "needs Bool in every case, not Int"),
        ("(assert (match i ((_ p))))", 16, "needs a datatype"),
        ("(assert (match w (((cons h) p))))", 21, "so 2, not 1"),
        ("(assert (match w ((cons p))))", 20, "so 2, not 0"),
        ("(assert (match w (((some h) p))))", 21, "is not a constructor of Forest"),
        ("(assert (match w (((cons h h) p))))", 28, "bound twice"),
        ("(assert (match w (((cons h nil) p) (_ q))))", 28, "nested patterns"),
        ("(assert (select m 1))", 19, "needs String as argument 2"),
        ("(assert (set.member 1 m))", 23, "needs a set"),
        ("(assert (= x set.empty))", 14, "needs its sort"),
        ("(assert (= x ((as const Int) 1)))", 19, "does not have the sort Int"),
        ("(assert (= 1 (set.card x)))", 15, "cardinality constraints are not supported"),
        ("(assert (= x (as set.universe (Set Int))))", 18, "universe sets"),
        ("(assert (= x (set.complement x)))", 15, "complements are not supported"),
        ("(assert (= x (rel.join x x)))", 15, "relations"),
        ("(assert (= m ((_ map +) m m)))", 22, "maps over arrays"),
        ("(assert (= m (_ as-array f)))", 17, "higher-order"),
        ("(assert (= u (seq.++ u v)))", 24, "needs (Seq Int) as argument 2, not (Seq String)"),
        ("(assert (= s (seq.unit t)))", 14, "needs String as argument 2, not (Seq String)"),
        ("(assert (str.in_re u r))", 20, "needs String as argument 1"),
    ] {
        let error = read(script);
        assert!(
            error.starts_with(&format!("line 2 column {column}: ")) && error.contains(words),
            "{script}: {error}"
        );
    }
}

#[test]
fn a_sort_that_terms_make_has_limits_too() {
    for operator in ["some", "seq.unit", "set.singleton"] {
        let nested = format!("{}1{}", format!("({operator} ").repeat(100), ")".repeat(100));
        assert!(read(&format!("(assert (distinct {nested}))")).ends_with("sorts may nest 32 levels deep"));
    }
    let doubling = format!("{}i{}", "(let ((i (pair i i))) ".repeat(20), ")".repeat(20));
    let pair = "(declare-datatype Pair (par (A B) ((pair (one A) (two B)))))";
    assert!(read(&format!("{pair}(assert (distinct {doubling}))")).ends_with("1000 names to write"));
}

#[test]
fn wide_datatypes_are_read_unless_their_instances_multiply() {
    let constructors = |sort: &str| String::from_iter((0..5000).map(|n| format!("(c{n} (s{n} {sort}))")));
    let wide = format!("(declare-datatype D ((e) {}))(assert (is-c4999 (s7 e)))", constructors("D"));
    assert_eq!(read(&wide), "((_ is c4999) (s7 e))");
    let growing = format!("(declare-datatype D (par (T) ((e (more (D (Seq T)))) {})))", constructors("Int"));
    assert!(read(&growing).ends_with("262144 constructors and fields"));
}

#[test]
fn a_refused_datatype_leaves_no_usable_name() {
    let refused = "(declare-datatype L ((end) (next (prev Float32)) (nil)))";
    for usage in
        ["(declare-const l L)", "(assert (= end end))", "(assert ((_ is next) w))", "(assert (prev w))"]
    {
        assert!(read(&format!("{refused}{usage}")).ends_with("as its declaration was refused"), "{usage}");
    }
    let mended = format!("{refused}(declare-datatype L ((end) (next (prev L))))(assert (= end (prev end)))");
    assert!(read(&format!("{mended}(assert (= w nil))")).ends_with("; (= end (prev end)); (= w nil)"));
}

#[test]
fn names_go_with_their_scope() {
    let (mut reader, mut terms) = (Reader::default(), Terms::default());
    let mut accepts = |reader: &mut Reader, command: &'static str| {
        reader.next(&mut Source::of_bytes(command.as_bytes()), &mut terms).unwrap().is_ok()
    };
    assert!(accepts(&mut reader, "(declare-datatype O (par (T) ((no) (yes (it T)))))"));
    let outer = reader.scope();
    assert!(
        accepts(&mut reader, "(declare-datatype C ((red)))")
            && accepts(&mut reader, "(declare-const o (O C))")
    );
    assert!(accepts(&mut reader, "(assert (= no (yes red)))"));
    reader.restore(outer);
    assert!(!accepts(&mut reader, "(assert (= red red))") && !accepts(&mut reader, "(assert (= no no))"));
    assert!(accepts(&mut reader, "(declare-datatype C ((red) (blue)))"));
}

#[test]
fn a_deep_match_needs_no_recursion() {
    let depth = 50_000;
    let formula = format!("{}p{}", "(match w ((nil q) ((cons h w) ".repeat(depth), ")))".repeat(depth));
    let script = format!("{DECLARATIONS}{CONTAINERS}(define-fun deep () Bool {formula})(assert (= deep 1))");
    assert!(transcript(script).concat().ends_with("'=' needs Bool as argument 2, not Int"));
}

#[test]
fn datatypes_without_text() {
    let list = |tail: Sort| {
        let field = |name: &str, sort| Field { name: name.into(), sort };
        let fields = [field("head", Sort::of(Shape::Parameter(0))), field("tail", tail)];
        let constructors = [
            Constructor { name: "nil".into(), fields: [].into() },
            Constructor { name: "cons".into(), fields: fields.into() },
        ];
        build::declare_datatypes(vec![Datatype {
            name: "List".into(),
            parameters: 1,
            constructors: constructors.into(),
        }])
    };
    let sibling = |index| Sort::of(Shape::Sibling(index, [Sort::of(Shape::Parameter(0))].into()));
    assert!(list(sibling(1)).is_err() && list(Sort::of(Shape::Parameter(1))).is_err());
    let (sort, terms) = (list(sibling(0)).unwrap()[0].substitute(&[Sort::Int]), &mut Terms::default());
    let nil = build::construct(terms, sort, 0, &[]).unwrap();
    let cons = build::construct(terms, sort, 1, &[TermId::ZERO, nil]).unwrap();
    let head = build::field(terms, 1, 0, cons).unwrap();
    assert_eq!(terms.display(head).to_string(), "(head ((as cons (List Int)) 0 (as nil (List Int))))");
    assert!(
        build::construct(terms, sort, 1, &[nil, nil]).is_err()
            && build::construct(terms, sort, 2, &[]).is_err()
    );
    assert!(build::field(terms, 1, 2, cons).is_err() && build::test(terms, 0, head).is_err());
    let constant = build::apply_as(terms, "const", Sort::array(Sort::String, sort), &[nil]).unwrap();
    assert_eq!(terms.sort(constant).to_string(), "(Array String (List Int))");
    assert!(build::apply_as(terms, "seq.empty", Sort::seq(Sort::RegLan), &[]).is_err());
}
