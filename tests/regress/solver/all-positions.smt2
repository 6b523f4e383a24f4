; Facts about all positions, items and fields, also at lengths that no enumeration reaches.
(declare-const s String)(declare-const t String)(declare-const u String)(declare-const n Int)(declare-const m Int)
(declare-const x Real)(declare-const y Real)(declare-const A (Array Int Int))
(declare-const a (Seq Int))(declare-const b (Seq Int))(declare-const w (Seq String))
(declare-fun f (Int) Int)(declare-fun g (String) String)(declare-fun P (String) Bool)
(declare-sort U 0)(declare-const e U)(declare-const d U)(declare-fun h (U) U)(declare-fun R (U U) Bool)
(declare-datatypes ((L 0)) (((nil) (cons (hd Int) (tl L)))))(declare-const l L)

(push)
(assert (forall ((i Int)) (=> (< -1 i (seq.len a)) (> (seq.nth a i) 7))))
(assert (= (seq.len a) 1000000000))
(check-sat)
; expect: sat
(pop)

(push)
(assert (forall ((i Int)) (=> (< -1 i (seq.len w)) (str.prefixof "x" (seq.nth w i)))))
(assert (> (seq.len w) 100000))
(assert (= (seq.nth w 5) "xy"))
(check-sat)
; expect: sat
(pop)

(push)
(assert (forall ((i Int)) (=> (< -1 i (seq.len a)) (> (seq.nth a i) 7))))
(assert (seq.contains a (seq.unit 3)))
(check-sat)
; expect: unsat
(pop)

(push)
(assert (forall ((i Int)) (=> (< -1 i (seq.len a)) (> (seq.nth a i) 7))))
(assert (forall ((i Int)) (=> (< -1 i (seq.len b)) (> (seq.nth b i) 8))))
(define-fun c () (Seq Int) (seq.++ a (seq.unit 9) b))
(assert (not (forall ((i Int)) (=> (< -1 i (seq.len c)) (> (seq.nth c i) 7)))))
(check-sat)
; expect: unsat
(pop)

(push)
(assert (forall ((i Int)(j Int)) (=> (< -1 i j (str.len s)) (distinct (str.at s i) (str.at s j)))))
(assert (= (str.len s) 20))
(check-sat)
; expect: sat
(pop)

(push)
(assert (forall ((i Int)) (=> (< -1 i (str.len s)) (<= 48 (str.to_code (str.at s i)) 57))))
(assert (= (str.len s) 1000000000))
(check-sat)
; expect: sat
(pop)

(push)
(assert (forall ((i Int)) (=> (< -1 i (str.len s)) (<= 48 (str.to_code (str.at s i)) 57))))
(assert (> (str.len s) 0))
(assert (< (str.to_int s) 0))
(check-sat)
; expect: unsat
(pop)

(push)
(assert (forall ((i Int)) (=> (< -1 i (str.len s)) (distinct (str.at s i) "<"))))
(assert (str.contains (str.replace_all s "a" "b") "<"))
(check-sat)
; expect: unsat
(pop)

(push)
(assert (str.in_re s (re.* (re.range "a" "z"))))
(assert (not (forall ((i Int)) (=> (< -1 i (str.len s)) (>= (str.to_code (str.at s i)) 97)))))
(check-sat)
; expect: unsat
(pop)

(push)
(assert (forall ((i Int)) (=> (< -1 i (str.len s)) (=> (= (str.at s i) "%") (and (str.is_digit (str.at s (+ i 1))) (str.is_digit (str.at s (+ i 2))))))))
(assert (str.contains s "%"))
(assert (> (str.len s) 5000))
(check-sat)
; expect: sat
(pop)

(push)
(assert (forall ((i Int)) (=> (< -1 i (str.len s)) (=> (= (str.at s i) "%") (and (str.is_digit (str.at s (+ i 1))) (str.is_digit (str.at s (+ i 2))))))))
(assert (str.suffixof "%1" s))
(check-sat)
; expect: unsat
(pop)

(push)
(define-fun q () (Seq String) (js.split s "\." ""))
(assert (forall ((i Int)) (=> (< -1 i (seq.len q)) (<= 0 (str.to_int (seq.nth q i)) 255))))
(assert (= (seq.len q) 4))
(assert (> (str.len s) 14))
(check-sat)
; expect: sat
(pop)

(push)
(define-fun q () (Seq String) (js.split s "\." ""))
(assert (forall ((i Int)) (=> (< -1 i (seq.len q)) (<= 0 (str.to_int (seq.nth q i)) 255))))
(assert (str.contains s "256"))
(check-sat)
; expect: unsat
(pop)

(push)
(assert (= w (js.split s "/" "")))
(assert (forall ((i Int)) (=> (< -1 i (seq.len w)) (distinct (seq.nth w i) ".."))))
(assert (str.contains s "/../"))
(check-sat)
; expect: unsat
(pop)

(push)
(assert (forall ((i Int)) (=> (>= i 0) (> (str.len (seq.nth (js.split s "," "") i)) 0))))
(check-sat)
; expect: unsat
(pop)
