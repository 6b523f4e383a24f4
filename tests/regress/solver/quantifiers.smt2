; Macros, triggers, patterns, counterexamples and finite universes. No finite model has the last one.
(declare-const s String)(declare-const t String)(declare-const u String)(declare-const n Int)(declare-const m Int)
(declare-const x Real)(declare-const y Real)(declare-const A (Array Int Int))
(declare-const a (Seq Int))(declare-const b (Seq Int))(declare-const w (Seq String))
(declare-fun f (Int) Int)(declare-fun g (String) String)(declare-fun P (String) Bool)
(declare-sort U 0)(declare-const e U)(declare-const d U)(declare-fun h (U) U)(declare-fun R (U U) Bool)
(declare-datatypes ((L 0)) (((nil) (cons (hd Int) (tl L)))))(declare-const l L)

(push)
(assert (forall ((z String)) (= (g z) (str.replace_all z "<" "&lt;"))))
(assert (str.contains (g s) "&lt;&lt;"))
(check-sat)
; expect: sat
(pop)

(push)
(assert (forall ((z String)) (not (str.contains (g z) "<"))))
(assert (= (g (str.++ s t)) (str.++ u "<b>")))
(check-sat)
; expect: unsat
(pop)

(push)
(assert (forall ((z String)) (=> (P z) (str.prefixof "arn:" z))))
(assert (P s))
(assert (not (P t)))
(check-sat)
; expect: sat
(pop)

(push)
(assert (forall ((z String)) (=> (str.in_re z (re.+ (re.range "a" "z"))) (str.< z s))))
(assert (str.prefixof "m" s))
(check-sat)
; expect: unsat
(pop)

(push)
(assert (forall ((z String)) (=> (str.prefixof "ab" z) (str.prefixof s z))))
(assert (> (str.len s) 1))
(check-sat)
; expect: sat
(pop)

(push)
(assert (forall ((z String)) (exists ((v String)) (= z (str.++ v v)))))
(check-sat)
; expect: unsat
(pop)

(push)
(assert (forall ((z String)) (exists ((v String)) (= v (str.++ z s)))))
(check-sat)
; expect: sat
(pop)

(push)
(assert (not (exists ((z String) (v String)) (= s (str.++ z "@" v)))))
(assert (str.contains s "@"))
(check-sat)
; expect: unsat
(pop)

(push)
(assert (not (exists ((z String) (v String)) (= s (str.++ z "@" v)))))
(assert (> (str.len s) 3))
(check-sat)
; expect: sat
(pop)

(push)
(assert (forall ((z String)) (not (= s (str.++ "a" z)))))
(assert (str.prefixof "ab" s))
(check-sat)
; expect: unsat
(pop)

(push)
(assert (forall ((i Int)) (=> (> i n) (> i m))))
(assert (< n m))
(check-sat)
; expect: unsat
(pop)

(push)
(assert (forall ((i Int)) (exists ((j Int)) (> j i))))
(check-sat)
; expect: sat
(pop)

(push)
(assert (exists ((i Int)) (forall ((j Int)) (> j i))))
(check-sat)
; expect: unsat
(pop)

(push)
(assert (forall ((i Int)) (exists ((j Int)) (or (= i (* 2 j)) (= i (+ 1 (* 2 j)))))))
(check-sat)
; expect: sat
(pop)

(push)
(assert (< x y))
(assert (forall ((z Real)) (not (< x z y))))
(check-sat)
; expect: unsat
(pop)

(push)
(assert (forall ((z Real)) (exists ((v Real)) (< z v (+ z x)))))
(check-sat)
; expect: sat
(pop)

(push)
(assert (forall ((i Int)) (< (f i) (f (+ i 1)))))
(assert (= (f 0) (f 20)))
(check-sat)
; expect: unsat
(pop)

(push)
(assert (forall ((i Int)) (>= (select A i) 3)))
(assert (= (select A n) 9))
(check-sat)
; expect: sat
(pop)

(push)
(assert (forall ((p U)) (distinct (h p) p)))
(assert (forall ((p U)) (= (h (h p)) p)))
(check-sat)
; expect: sat
(pop)

(push)
(assert (forall ((p U)(q U)(r U)) (=> (and (R p q) (R q r)) (R p r))))
(assert (forall ((p U)) (not (R p p))))
(assert (R e d))
(assert (R d (h e)))
(check-sat)
; expect: sat
(pop)

(push)
(assert (forall ((p U)(q U)) (= p q)))
(assert (distinct e d))
(check-sat)
; expect: unsat
(pop)

(push)
(assert (forall ((p (_ BitVec 32))) (bvule p #x0000ffff)))
(check-sat)
; expect: unsat
(pop)

(push)
(assert (forall ((z L)) (distinct (cons n z) l)))
(assert (= (hd l) n))
(assert (distinct l nil))
(check-sat)
; expect: unsat
(pop)

(push)
(assert (forall ((i Int)) (> (f i) i)))
(check-sat)
; expect: unknown
(pop)
