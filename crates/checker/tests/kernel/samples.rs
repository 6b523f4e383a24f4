//! Small terms of every sort, an application of every operator, and the small values of each sort.

use base::{Int, MAX_CHAR, Ratio};
use fastrand::Rng;
use ropewalk_checker::Script;
use smtlib::{Command, Source};
use term::{Array, Data, Sequence, Sort, TermId, Value};

pub const DECLARATIONS: &str = "
    (declare-const p Bool) (declare-const q Bool) (declare-const i Int) (declare-const j Int)
    (declare-const r Real) (declare-const t Real) (declare-const x String) (declare-const y String)
    (declare-const b (_ BitVec 3)) (declare-const c (_ BitVec 3)) (declare-const d (_ BitVec 1))
    (declare-const e (_ BitVec 1)) (declare-const g (_ BitVec 4)) (declare-const h (_ BitVec 4))
    (declare-const u (Seq Int)) (declare-const v (Seq Int)) (declare-const w (Seq (_ BitVec 1)))
    (declare-const m (Array Int Int)) (declare-const n (Array Int Int))
    (declare-const o (Array (_ BitVec 1) (_ BitVec 3))) (declare-const flags (Array Int Bool))
    (declare-const A (Set Int)) (declare-const B (Set Int)) (declare-const R RegLan)
    (declare-datatype List ((nil) (cons (head (_ BitVec 1)) (tail List))))
    (declare-const k List) (declare-const l List) (declare-fun f (Int) Int)";

/// Arguments. They include a case for each normal form to simplify.
pub const OPERANDS: &str = r#"
    true false p q (not p) (<= i j) (= x y)
    (- 2) (- 1) 0 1 2 3 97 196608 i j (+ i 1) (- i) (* 2 i) (- (* 3 j) (* 6 i) 2) (str.len x) (- (str.len x) i) (ubv_to_int b)
    0.0 1.0 (- 0.5) r t (to_real i) (/ (to_real i) 2.0) (+ (* 0.75 r) 1.5) (- r t)
    "" "a" "0" "07" "aZ" "a0a" x y (str.++ x "a") (str.++ x y) (str.++ "0" y x) (str.substr x i j) (str.from_int i)
    #b000 #b001 #b011 #b100 #b101 #b111 b c (bvnot b) (bvadd b c) #b0 #b1 d e #x0 #x9 g h
    (as seq.empty (Seq Int)) u v (seq.unit i) (seq.unit 1) (seq.++ u (seq.unit j)) (seq.extract u i j)
    w (seq.unit d) (seq.++ w (seq.unit #b1))
    m n (store m i j) ((as const (Array Int Int)) i) o (store o d b) flags (store flags i p)
    A B (set.singleton i) (set.union A B) nil k l (cons d k) (cons #b1 (cons e nil)) (tail k)
    re.none re.all re.allchar (str.to_re "") (str.to_re "a") (str.to_re "a0") (re.range "0" "9") (re.* (str.to_re "a"))
    (re.comp (str.to_re "a")) (re.opt (re.range "0" "a")) (re.union (str.to_re "0") (str.to_re "aa"))
    (re.comp (re.union (str.to_re "0") (str.to_re "aa"))) (re.++ (str.to_re "a") (str.to_re "0"))
    (re.++ re.all (str.to_re "0")) (re.inter (re.+ re.allchar) (re.comp (re.* (re.range "0" "9"))))
    (str.to_re x) (re.++ (str.to_re y) (re.* (str.to_re x))) (re.comp (re.union R (str.to_re x))) R"#;

/// Every operator but JavaScript's, which the kernel takes as free functions. Arguments that are numerals stay.
pub const APPLICATIONS: &str = r#"
    (not p) (and p q) (or p q) (and p q p) (= p q) (ite p q p) (distinct p q) (f i)
    (= i j) (distinct i j i) (ite p i j) (+ i j) (+ i j i) (- i) (* i j) (* i j i) (div i j) (mod i j) (abs i) (<= i j) (< i j)
    (= r t) (ite p r t) (+ r t) (* r t) (/ r t) (<= r t) (to_real i) (to_int r)
    (= x y) (distinct x y x) (ite p x y) (str.++ x y) (str.++ x y x) (str.len x) (str.at x i) (str.substr x i j)
    (str.contains x y) (str.prefixof x y) (str.suffixof x y) (str.indexof x y i) (seq.last_indexof x y)
    (str.replace x y x) (str.replace_all x y x) (str.update x i y) (str.rev x) (str.to_lower x) (str.to_upper x)
    (str.repeat x i) (str.repeat x 0) (str.repeat x 6) (str.< x y) (str.<= x y) (str.to_code x) (str.from_code i)
    (str.to_int x) (str.from_int i) (str.is_digit x) (str.in_re x R) (str.indexof_re x R i) (str.replace_re x R y)
    (str.replace_re_all x R y) (= R R) (distinct R R R) (ite p R R) (str.to_re x) (re.range x y) (re.++ R R) (re.++ R R R)
    (re.union R R) (re.inter R R) (re.inter R R R) (re.comp R) (re.* R) (re.+ R) ((_ re.loop 0 0) R) ((_ re.loop 0 1) R)
    ((_ re.loop 1 1) R) ((_ re.loop 2 3) R) ((_ re.loop 2 1) R) ((_ re.loop 2) R)
    (= u v) (ite p u v) (seq.++ u v) (seq.len u) (seq.unit i) (seq.unit d) (seq.nth u i) (seq.nth w i) (seq.at u i)
    (seq.extract u i j) (seq.contains u v) (seq.prefixof u v) (seq.suffixof u v) (seq.suffixof w w) (seq.indexof u v i)
    (seq.replace u v u) (seq.replace_all u v u) (seq.update u i v) (seq.rev u) (seq.repeat u 3)
    (= m n) (= o o) (= A B) (select m i) (select o d) (store m i j) (store o d b) ((as const (Array Int Int)) i)
    (set.member i A) (set.union A B) (set.inter A B) (set.minus A B) (= A flags)
    (= k l) (ite p k l) (cons d k) (head k) (tail k) ((_ is cons) k) ((_ is nil) k)
    (concat b d) (concat d g) ((_ extract 2 1) g) ((_ extract 0 0) b) ((_ extract 2 0) b) ((_ zero_extend 2) b)
    ((_ sign_extend 2) b) ((_ sign_extend 0) d) ((_ int_to_bv 3) i) (ite p b c) (= b c)"#;

const ON_ONE_BIT_VECTOR: &str = "bvnot bvneg ubv_to_int sbv_to_int";
const ON_TWO_BIT_VECTORS: &str =
    "bvand bvor bvxor bvadd bvsub bvmul bvudiv bvurem bvsdiv bvsrem bvsmod bvshl bvlshr bvashr bvult bvslt";

pub fn script() -> Script<'static> {
    let mut script = Script::new(DECLARATIONS.as_bytes(), false);
    assert!(script.next_query().is_none() && script.lost.is_none());
    script
}

pub fn read(script: &mut Script, terms: &str) -> Vec<TermId> {
    let mut source = Source::of_bytes(format!("(get-value ({terms}))").into_bytes());
    match script.reader.next(&mut source, &mut script.terms) {
        Some(Ok(Command::GetValue(list))) => list.iter().map(|spelled| spelled.term).collect(),
        other => panic!("{other:?}"),
    }
}

pub fn applications(script: &mut Script) -> Vec<TermId> {
    let mut text = String::from(APPLICATIONS);
    for (first, second) in [("d", "e"), ("b", "c"), ("g", "h")] {
        text.extend(ON_ONE_BIT_VECTOR.split(' ').map(|name| format!("({name} {first})")));
        text.extend(ON_TWO_BIT_VECTORS.split(' ').map(|name| format!("({name} {first} {second})")));
    }
    read(script, &text)
}

/// Each way to pick one item from each list, or `most` random ones if there are more.
pub fn picks<T: Clone>(lists: &[Vec<T>], most: usize, random: &mut Rng) -> Vec<Vec<T>> {
    let count = lists.iter().fold(1, |count: usize, list| count.saturating_mul(list.len()));
    let pick = |mut number: usize| {
        let item = |list: &Vec<T>| {
            let at = if count > most { random.usize(..list.len()) } else { number % list.len() };
            number /= list.len();
            list[at].clone()
        };
        lists.iter().map(item).collect()
    };
    (0..count.min(most)).map(pick).collect()
}

/// All the values of a small sort. Of any other, the least and those at the edges of what operators tell apart.
pub fn values(sort: Sort) -> Vec<Value> {
    let int = |number: i64| Value::Int(number.into());
    let lists = |items: &[Value], longest: usize| {
        let of_length = |length| picks(&vec![items.to_vec(); length], usize::MAX, &mut Rng::with_seed(0));
        Vec::from_iter((0..=longest).flat_map(of_length))
    };
    match sort {
        Sort::Bool => vec![Value::Bool(false), Value::Bool(true)],
        Sort::Int => [-2, -1, 0, 1, 2, 3, 9, 10, 97, MAX_CHAR.into()].map(int).into(),
        Sort::Real => Vec::from_iter(
            [-3, -2, -1, 0, 1, 2, 5].map(|halves: i64| Ratio::new(halves.into(), 2.into()).into()),
        ),
        Sort::BitVec(width) => {
            Vec::from_iter((0..1 << width).map(|number: i64| Value::Bv(number.into(), width)))
        }
        Sort::String => {
            let words = [
                "",
                "0",
                "a",
                "00",
                "0a",
                "a0",
                "aa",
                "aa0",
                "9",
                "10",
                "99",
                "/",
                ":",
                "@AZ[",
                "`z{",
                "\0",
                "\u{2ffff}",
            ];
            words.map(|word| Value::Str(word.into())).into()
        }
        Sort::Seq(id) => {
            let items = if id.element() == Sort::Int { vec![int(0), int(1)] } else { values(id.element()) };
            Vec::from_iter(lists(&items, 2).into_iter().map(|items| Sequence::new(id, items).into()))
        }
        Sort::Array(id) => {
            let two =
                |sort| if sort == Sort::Int { vec![int(0), int(1)] } else { values(sort)[..2].to_vec() };
            let array = |held: Vec<Value>| {
                Array::new(id, held[0].clone(), two(id.index()).into_iter().zip(held[1..].to_vec())).into()
            };
            Vec::from_iter(lists(&two(id.element()), 3).into_iter().filter(|held| held.len() == 3).map(array))
        }
        Sort::Datatype(id) => {
            let nil = Value::from(Data::new(id, 0, Vec::new()));
            let list = |heads: Vec<Value>| {
                heads.into_iter().fold(nil.clone(), |tail, head| Data::new(id, 1, vec![head, tail]).into())
            };
            Vec::from_iter(
                lists(&[Int::ZERO, Int::ONE].map(|bit| Value::Bv(bit, 1)), 2).into_iter().map(list),
            )
        }
        Sort::RegLan | Sort::Free(_) => Vec::new(),
    }
}
