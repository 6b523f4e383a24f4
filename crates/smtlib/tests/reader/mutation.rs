//! Damaged scripts never panic or hang the reader, and a stream reads them as a whole file does.

use fastrand::Rng;
use ropewalk_smtlib::{Command, Reader, Source, build};
use term::Terms;

use crate::{DECLARATIONS, Trickle, outcomes, transcript};

const SEED: &str = r#"(set-info :source |a (b|) (declare-sort U 1) (define-sort V (T) T) (declare-fun u ((U Int)) (V Bool))
(define-fun g ((x String) (y Int)) String (str.substr x y (- (str.len x) 1))) ; a comment
(assert (! (let ((x (g s 2)) (y #x0F)) (and (= x "a""\u{41}\x41") (bvule ((_ rotate_left 3) y) (_ bv7 8)))) :named n))
(push 1) (assert (str.in_re s ((_ re.loop 1 3) (re.union (re.range "a" "z") (as re.none RegLan)))))
(assert (= (seq.nth (js.match s "(a|b)+\d" "g") 0) (c.strcpy s (_ char #x41))))
(check-sat-assuming (p (not q))) (get-value (s (+ i -1))) (pop 1) (declare-variable v String) (echo "\"")"#;

const CONTAINERS: &str = r#"(declare-datatype O (par (T) ((no) (yes (it T))))) (declare-datatypes (T) ((R (r (k B))) (B e (c (h T) (l R)))))
(declare-datatypes ((A 0) (P 2)) (((z) (g (m (Array Int A)) (w (Set A)))) (par (X Y) ((o (u X) (k (Seq Y)))))))
(declare-const b (B Int)) (declare-const x (Set (O A))) (assert (match b ((e p) ((c v _) (is-yes (yes v))) (y q))))
(assert (set.member no ((_ map (or (Bool Bool) Bool)) x ((as const (Array (O A) Bool)) ((_ is (as z A)) z)))))
(assert (= (k ((_ update u) (o 1 (seq.unit "a")) i)) (seq.++ (as seq.empty (Seq String)) (seq.unit s))))"#;

#[test]
fn damaged_bytes() {
    damage(SEED, 10_000);
}

#[test]
fn damaged_containers() {
    damage(CONTAINERS, 3000);
}

fn damage(seed: &str, rounds: usize) {
    let mut rng = Rng::with_seed(1);
    let whole = format!("{DECLARATIONS}{seed}").into_bytes();
    assert!(outcomes(Source::of_bytes(&whole)).iter().all(Result::is_ok));
    let mut refused = 0;
    for _ in 0..rounds {
        let mut bytes = whole.clone();
        for _ in 0..rng.usize(1..5) {
            let [at, from] = [(); 2].map(|()| rng.usize(..bytes.len()));
            let (end, from_end) =
                (bytes.len().min(at + rng.usize(..8)), bytes.len().min(from + rng.usize(..20)));
            let patch = match rng.u8(..3) {
                0 => vec![rng.u8(..)],
                1 => Vec::from_iter(rng.choice(*b"()\"|;\\_!:#-0 \n")),
                _ => bytes[from..from_end].to_vec(),
            };
            bytes.splice(at..end, patch);
        }
        let summary = |source| {
            Vec::from_iter(outcomes(source).into_iter().map(|outcome| outcome.map_err(|e| e.message)))
        };
        let at_once = summary(Source::of_bytes(&bytes));
        let streamed = summary(Source::of_stream(Trickle { bytes: &bytes, piece: rng.usize(1..200) }));
        assert_eq!(at_once, streamed, "{}", String::from_utf8_lossy(&bytes));
        refused += usize::from(at_once.iter().any(Result::is_err));
    }
    assert!((rounds / 2..rounds).contains(&refused), "{refused}");
}

/// Whatever is accepted also prints as text that is accepted.
#[test]
fn every_operator_on_any_arguments() {
    let atoms = [
        "s",
        "\"a\"",
        "\"\"",
        "i",
        "2",
        "-1",
        "p",
        "r",
        "a",
        "#b1",
        "(js.split s \"a\" \"\")",
        "(seq.unit \"a\")",
        "(seq.unit i)",
        "(set.singleton i)",
        "((as const (Array Int Bool)) p)",
    ];
    let mut rng = Rng::with_seed(2);
    for name in build::names() {
        let (mut script, tries) = (String::from(DECLARATIONS), 150);
        for _ in 0..tries {
            let favourite = rng.choice(atoms).unwrap();
            let args = Vec::from_iter(
                (0..rng.usize(..5)).map(|_| if rng.bool() { favourite } else { rng.choice(atoms).unwrap() }),
            );
            let indices = Vec::from_iter(
                (0..rng.usize(..5).saturating_sub(2))
                    .map(|_| rng.choice(["0", "1", "7", "4294967296"]).unwrap()),
            );
            let head =
                if indices.is_empty() { name.into() } else { format!("(_ {name} {})", indices.join(" ")) };
            let term = if args.is_empty() { head } else { format!("({head} {})", args.join(" ")) };
            script += &format!("(assert (let ((v {term})) (= v v)))\n");
        }
        let outcomes = outcomes(Source::of_bytes(script.as_bytes()));
        assert_eq!(outcomes.len(), tries);
        for printed in outcomes.into_iter().flatten() {
            let again = transcript(format!("{DECLARATIONS}(assert {printed})")).concat();
            assert!(again.starts_with('('), "{printed}: {again}");
        }
    }
}

#[test]
fn printed_patterns_and_strings_read_back_as_they_were() {
    let pieces = [
        "\\", "\\\\", "u", "\\u005d", "\\u{5d}", "{41}", "0041", "\"", "[", "]", "é", "\n", "😀", "d", "\\d",
    ];
    let (mut rng, mut valid) = (Rng::with_seed(3), 0);
    for _ in 0..5000 {
        let text = base::chars(&String::from_iter((0..rng.usize(..5)).map(|_| rng.choice(pieces).unwrap())));
        let mut terms = Terms::default();
        let (source, flags) = (terms.string(text), terms.string(base::chars(rng.choice(["", "u"]).unwrap())));
        let Ok(formula) = build::apply(&mut terms, "js.test", &[], &[source, source, flags]) else {
            continue;
        };
        let script = format!("(assert {})", terms.display(formula));
        let mut reader = Reader::default();
        let again = reader.next(&mut Source::of_bytes(script.as_bytes()), &mut terms);
        assert!(matches!(again, Some(Ok(Command::Assert(same, _))) if same == formula), "{script}");
        valid += 1;
    }
    assert!(valid > 2000, "{valid}");
}
