//! Every clause of every axiom is true on small values, for some choice of the witnesses that the axiom speaks of.

use std::collections::{BTreeMap, BTreeSet};

use base::{Int, Set};
use fastrand::Rng;
use ropewalk_checker::axioms::{self, Axiom, Clause};
use ropewalk_checker::inference;
use ropewalk_checker::store::{Fun, Images, Store, Term, is_number, is_text};
use term::{Op, Sort};

use crate::meaning::Meaning;
use crate::normal_forms::variants;
use crate::samples::{OPERANDS, applications, read, script};

const QUANTIFIED: &str = r#"
    (forall ((z Bool) (a (_ BitVec 3))) (or z (bvule a b))) (forall ((a (_ BitVec 1))) (= (select o a) c))
    (forall ((a (_ BitVec 3))) (exists ((z (_ BitVec 3))) (and (bvult a z) (distinct z b))))
    (forall ((z Bool)) (forall ((a (_ BitVec 1))) (or (= z p) (= a d))))"#;

const REPLACEMENTS: &str = r#"
    (str.replace_all x "a" "0") (str.replace_all (str.++ x y) "aa0" "") (str.replace_all (str.++ x y) "a0a" "aa")
    (str.replace_all (str.++ x y) "00" "0") (str.replace_re_all x (re.range "0" "9") "a")
    (str.replace_re_all (str.++ x y) (re.union (str.to_re "0") (re.range "@" "a")) "")"#;

/// The axioms that look at the operator of their first term, and for each the operators that it must be tried on.
const CASES: [(Axiom, &str); 7] = [
    (
        Axiom::Define,
        "And Bits Construct Count Eq.Bool Eq.Seq Eq.String Floor FromCode FromInt IndexOf Ite LastIndexOf Length Less Named \
        Product Quotient Read Remainder Reverse SeqNth Symbol ToInt ToLower ToUpper Window",
    ),
    (
        Axiom::At,
        "ConstArray Eq.Array Eq.RegLan Forall FromInt IndexOf Inter LastIndexOf Minus Product Recast ReplaceAll Reverse Store \
        ToInt ToLower ToUpper Union",
    ),
    (Axiom::Differ, "Eq.Array Eq.RegLan Eq.Seq Eq.String Forall"),
    (Axiom::Preimage, "ReplaceAll ReplaceReAll"),
    (Axiom::Rebuild, "Concat IndexOf ReplaceAll Reverse ToInt Window"),
    (Axiom::Regular, "IndexOf ToInt"),
    (Axiom::Substitute, "Eq.RegLan Member"),
];

/// The name of a term's operator. That of an equation has the kind of its sides.
fn operator(store: &Store, term: Term) -> String {
    let word = |text: String| String::from_iter(text.chars().take_while(char::is_ascii_alphabetic));
    match store.fun(term) {
        Fun::Input(op) => word(format!("{op:?}")),
        Fun::Eq => format!("Eq.{}", word(format!("{:?}", store.sort(store.args(term)[0])))),
        fun => word(format!("{fun:?}")),
    }
}

/// Makes up evidence, most of which fits its axiom.
struct Evidence {
    store: Store,
    random: Rng,
    /// The terms that axioms are about, by their operators.
    subjects: BTreeMap<String, Vec<Term>>,
    /// The small terms that they are instantiated at.
    operands: Vec<Term>,
}

impl Evidence {
    fn pick(&mut self, terms: &[Term]) -> Term {
        self.random.choice(terms).copied().unwrap_or(Term::TRUE)
    }

    fn operand(&mut self, fits: impl Fn(Sort) -> bool) -> Term {
        self.pick(&Vec::from_iter(self.operands.iter().copied().filter(|&term| fits(self.store.sort(term)))))
    }

    fn like(&mut self, other: Term) -> Term {
        let sort = self.store.sort(other);
        self.operand(|own| own == sort || is_number(own) && is_number(sort))
    }

    fn numeral(&mut self, choices: &[i64]) -> Term {
        self.store.numeral(choices[self.random.usize(..choices.len())])
    }

    /// `s` is a string, `t` a text, `r` a language, `i` an integer, `n` a small numeral, `c` a code, `l` a list,
    /// `=` is like the first, `a` is one of the first's arguments, and `?` is any term.
    fn fill(&mut self, mut terms: Vec<Term>, kinds: &str) -> Vec<Term> {
        for kind in kinds.chars() {
            terms.push(match kind {
                's' => self.operand(|sort| sort == Sort::String),
                't' => self.operand(is_text),
                'r' => self.operand(|sort| sort == Sort::RegLan),
                'i' => self.operand(|sort| matches!(sort, Sort::Int | Sort::BitVec(_))),
                'l' => self.operand(|sort| matches!(sort, Sort::Datatype(_))),
                'n' => self.numeral(&[-1, 0, 0, 1, 1, 1, 2, 2, 3]),
                'c' => self.numeral(&[0, 48, 48, 57, 97, 97, 0x2FFFF, 0x30000]),
                '=' => self.like(terms[0]),
                'a' => self.pick(&self.store.node(terms[0]).args),
                _ => self.operand(|_| true),
            });
        }
        terms
    }

    /// A walk through up to three links.
    fn path(&mut self) -> Vec<Term> {
        let mut terms = self.fill(Vec::new(), "tii");
        let mut s = terms[0];
        for _ in 0..self.random.usize(..4) {
            let (node, other) = (self.store.node(s), self.like(s));
            let (link, number, next) = match (&node.fun, self.random.u8(..5)) {
                (Fun::Concat, 0..3) if !node.args.is_empty() => {
                    let at = self.random.usize(..node.args.len());
                    (s, at, node.args[at])
                }
                (Fun::Window, 0..3) => (s, 0, node.args[0]),
                (_, 0 | 3) => (self.store.eq(s, other), 0, other),
                (_, 1 | 4) => {
                    let whole = self.store.concat(&[other, s]);
                    (whole, 1, whole)
                }
                _ => {
                    let bounds = self.fill(Vec::new(), "ii");
                    let window =
                        self.store.window(s, &self.store.form(bounds[0]), &self.store.form(bounds[1]));
                    (window, 0, window)
                }
            };
            terms.extend([link, self.store.numeral(number)]);
            s = next;
        }
        terms
    }

    /// A list of evidence for `axiom` about `subject`, where the axiom has one.
    fn make(&mut self, axiom: Axiom, subject: Term) -> Vec<Term> {
        let number = self.random.usize(..60);
        let any = |kinds: &[&'static str]| kinds[number % kinds.len()];
        let (first, kinds) = match axiom {
            Axiom::Define | Axiom::Differ | Axiom::Regular => (Some(subject), ""),
            Axiom::At => (Some(subject), any(&["", "i", "i", "n", "n", "s", "ai", "a?", "?", "?i"])),
            Axiom::Substitute => (Some(subject), any(&["rr", "ss"])),
            Axiom::Congruence => {
                let others = self.subjects[&operator(&self.store, subject)].clone();
                return vec![subject, self.pick(&others)];
            }
            Axiom::Path => return self.path(),
            Axiom::Empty => {
                let mut terms = self.fill(Vec::new(), any(&["sr", "srr", "srrr"]));
                let all = self.store.inter(&terms[1..]);
                let size = self.store.closure(all, |_, _| false).unwrap().unwrap().len();
                terms.insert(1, self.store.numeral(size));
                return terms;
            }
            Axiom::Chain => (None, any(&["?==", "?===", "i=="])),
            Axiom::Cut => (None, "ti"),
            Axiom::Cancel => (None, "t=nn"),
            Axiom::Count => (None, "ssc"),
            Axiom::Preimage => (Some(subject), "r"),
            Axiom::Period => {
                let [x, near, far, other] = self.fill(Vec::new(), "ssss")[..] else { unreachable!() };
                let mut sides = [vec![near, x, far], vec![x, other]];
                sides.iter_mut().filter(|_| number % 2 == 1).for_each(|parts| parts.reverse());
                return [sides.map(|parts| self.store.concat(&parts)).to_vec(), self.fill(Vec::new(), "n")]
                    .concat();
            }
            Axiom::Rebuild => {
                let node = self.store.node(subject);
                let others =
                    node.args.iter().map(|&arg| if self.random.bool() { self.like(arg) } else { arg });
                return [subject].into_iter().chain(others).collect();
            }
            Axiom::Meet | Axiom::Join => (None, any(&["srr", "srrr"])),
            Axiom::Move => (None, "ssr"),
            Axiom::Split => (None, "snr"),
            Axiom::Size => (None, "snnn"),
            Axiom::Letter => (None, "sicc"),
            Axiom::Cases | Axiom::Deeper => (None, "l"),
        };
        self.fill(first.into_iter().collect(), kinds)
    }
}

/// Tests `each` instances of each axiom, or of each of its cases, on at most `most` assignments. The subjects are
/// the operators on unknowns, and on so many other `operands`.
fn test_axioms(operands: usize, each: usize, most: usize) {
    let (mut script, mut random) = (script(), Rng::with_seed(operands as u64));
    let mut roots = [read(&mut script, QUANTIFIED), applications(&mut script)].concat();
    roots.extend(variants(&mut script, operands, &mut random));
    roots.extend(read(&mut script, "(= R (re.* R)) (= (re.* (str.to_re x)) (re.opt R)) (= u v)"));
    roots.extend(read(&mut script, REPLACEMENTS));
    let small = read(&mut script, OPERANDS);
    let (mut store, mut images) = (Store::default(), Images::new(&script.terms));
    let small = Vec::from_iter(small.iter().map(|&term| images.of(&mut store, term).unwrap()));
    roots.iter().for_each(|&root| _ = images.of(&mut store, root).unwrap());
    // These operators come only from axioms.
    for &term in &small {
        match store.sort(term) {
            Sort::String => _ = store.count(term, 97),
            Sort::Int | Sort::Real => _ = store.named(term),
            Sort::Datatype(_) => _ = store.depth(term),
            _ => {}
        }
    }
    for term in store.terms() {
        if let Fun::Forall(_) = store.fun(term) {
            axioms::instance(&mut store, &mut images, Axiom::Differ, &[term]).unwrap();
        }
    }
    let mut subjects = BTreeMap::<String, Vec<Term>>::new();
    store.terms().for_each(|term| subjects.entry(operator(&store, term)).or_default().push(term));
    let mut evidence = Evidence { store, random, subjects: subjects.clone(), operands: small };
    let (mut instances, mut tried) = (Vec::<(Term, Vec<Clause>)>::new(), BTreeSet::new());
    for &axiom in Axiom::ALL {
        let has_cases = axiom == Axiom::Congruence || CASES.iter().any(|case| case.0 == axiom);
        for (name, terms) in subjects.iter().take(if has_cases { usize::MAX } else { 1 }) {
            let (wanted, mut seen) = (if has_cases { each } else { 8 * each }, Set::default());
            for _ in 0..60 * wanted {
                let subject = evidence.pick(terms);
                let given = evidence.make(axiom, subject);
                let clauses =
                    axioms::instance(&mut evidence.store, &mut images, axiom, &given).unwrap_or_default();
                if !clauses.is_empty() && seen.len() < wanted && seen.insert(given.clone()) {
                    tried.insert((axiom, if has_cases { name.as_str() } else { "" }));
                    // No other axiom may choose a witness, and `define` only for these operators.
                    let chooses = axiom == Axiom::Differ
                        || axiom == Axiom::Define && ["Less", "ToInt"].contains(&&**name);
                    instances.push((if chooses { given[0].atom() } else { Term::FALSE }, clauses));
                }
            }
        }
    }
    assert_eq!(
        Vec::from_iter(Axiom::ALL.iter().filter(|&&axiom| tried.iter().all(|case| case.0 != axiom))),
        [&Axiom::At; 0]
    );
    let cases = CASES.iter().flat_map(|(axiom, names)| names.split(' ').map(|name| (*axiom, name)));
    assert_eq!(Vec::from_iter(cases.filter(|case| !tried.contains(case))), []);
    let Evidence { mut store, mut random, .. } = evidence;
    let mut meaning = Meaning::new(&mut store, &mut script);
    for (owner, clauses) in instances {
        let disjunction = |clause: &Clause| {
            let literals = Vec::from_iter(clause.iter().map(|&literal| meaning.write(literal)));
            meaning.terms.app(Op::Or, &literals)
        };
        let clauses = Vec::from_iter(clauses.iter().map(disjunction));
        let formula = meaning.terms.app(Op::And, &clauses);
        meaning.assert_valid(formula, |witness| meaning.store.args(witness)[0] == owner, most, &mut random);
    }
}

#[test]
fn each_axiom_holds_on_all_small_values() {
    test_axioms(0, 3, 2000);
}

#[test]
fn each_axiom_holds_on_compound_terms() {
    test_axioms(30, 25, 50);
}

#[test]
fn resolution_gives_only_what_follows() {
    let (mut store, mut random, mut accepted) = (Store::default(), Rng::with_seed(4), 0);
    let atoms = [0, 1, 2, 3].map(|number| store.witness(Term::TRUE, number, Sort::Bool));
    let holds = |clause: &Clause, values: u32| {
        clause
            .iter()
            .any(|literal| (values >> (literal.index() - atoms[0].index()) & 1 == 1) != literal.is_negated())
    };
    for _ in 0..100_000 {
        let count = random.usize(1..6);
        let mut clause = || {
            let literals =
                Vec::from_iter((0..random.usize(..4)).map(|_| (atoms[random.usize(..4)], random.bool())));
            axioms::clause(literals.into_iter().map(|(atom, sign)| if sign { atom } else { !atom }))
        };
        let Some(clauses) = (0..count).map(|_| clause()).collect::<Option<Vec<_>>>() else { continue };
        if inference::resolves(&clauses[0], clauses[1..].iter().map(|premise| &**premise)) {
            accepted += usize::from(clauses[1..].iter().all(|premise| !premise.is_empty()));
            let is_countermodel =
                |values| !holds(&clauses[0], values) && clauses[1..].iter().all(|it| holds(it, values));
            assert!(!(0..16).any(is_countermodel), "{clauses:?}");
        }
    }
    assert!(accepted > 1000, "{accepted}");
}

#[test]
fn linear_arithmetic_gives_only_what_follows() {
    let (mut script, mut random) = (script(), Rng::with_seed(5));
    let sides = read(&mut script, "0 1 (- 1) i j (* 2 i) (+ j 1) 0.5 r t (* 2.0 r) (+ r 1.0) (ubv_to_int d)");
    let (mut store, mut images, mut accepted) =
        (Store::default(), Images::new(&script.terms), BTreeSet::new());
    let sides = Vec::from_iter(sides.iter().map(|&side| images.of(&mut store, side).unwrap()));
    for _ in 0..300_000 {
        let count = random.usize(1..4);
        let mut literal = |_| {
            let comparison =
                store.compare(sides[random.usize(..sides.len())], sides[random.usize(..sides.len())]);
            (
                if random.bool() { comparison } else { !comparison },
                Int::small([-1, 0, 1, 1, 1, 2][random.usize(..6)]),
            )
        };
        let literals = Vec::from_iter((0..count).map(&mut literal));
        if inference::is_linear(&store, &literals) {
            accepted.extend(axioms::clause(literals.iter().map(|literal| literal.0)));
        }
    }
    assert!(accepted.len() > 100, "{}", accepted.len());
    let mut meaning = Meaning::new(&mut store, &mut script);
    for clause in accepted {
        let literals = Vec::from_iter(clause.iter().map(|&literal| meaning.write(literal)));
        let formula = meaning.terms.app(Op::Or, &literals);
        meaning.assert_valid(formula, |_| false, 200, &mut random);
    }
}
