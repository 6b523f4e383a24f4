; Queries as Cedar's analyser sends them: each after a reset, with fresh datatypes under the same names.
; Can a principal that owns a document be refused, if its owner is among its readers?
(set-option :produce-models true)
(set-logic ALL)
(declare-datatype Option (par (X) ((none) (some (val X)))))
(declare-datatype E0 ((E0 (E0_eid String))))
(declare-datatype R1 ((R1 (R1_a0 E0) (R1_a1 (Set E0)))))
(declare-const t0 E0)
(declare-const t1 R1)
(define-fun t2 () (Option Bool) (some (set.member t0 (R1_a1 t1))))
(assert (= t0 (R1_a0 t1)))
(assert (set.subset (set.singleton (R1_a0 t1)) (R1_a1 t1)))
(assert (not (= t2 (some true))))
(check-sat)
(reset)
; Which request has exactly two tags, no address, and a counter that overflows?
(declare-datatype Option (par (X) ((none) (some (val X)))))
(declare-datatype E0 ((E0_m0) (E0_m1)))
(declare-datatype R1 ((R1 (R1_a0 (Set E0)) (R1_a1 (Option String)) (R1_a2 (_ BitVec 64)))))
(declare-const t0 R1)
(define-fun t1 () (Option (_ BitVec 64))
  (ite (bvsaddo (R1_a2 t0) (_ bv1 64)) (as none (Option (_ BitVec 64))) (some (bvadd (R1_a2 t0) (_ bv1 64)))))
(assert (= t1 (as none (Option (_ BitVec 64)))))
(assert (and (set.member E0_m0 (R1_a0 t0)) (set.member E0_m1 (R1_a0 t0))))
(assert (= (R1_a1 t0) (as none (Option String))))
(check-sat)
(get-model)
(reset)
; Does an ancestor of an ancestor count, and can one name match both wildcards?
(declare-datatype E0 ((E0 (E0_eid String))))
(declare-fun f0 (E0) (Set E0))
(declare-const t0 E0)
(assert (=> (set.member (E0 "staff") (f0 t0)) (set.subset (f0 (E0 "staff")) (f0 t0))))
(assert (set.member (E0 "all") (f0 (E0 "staff"))))
(assert (set.member (E0 "staff") (f0 t0)))
(check-sat-assuming ((= (set.inter (f0 t0) (set.singleton (E0 "all"))) (as set.empty (Set E0)))))
(assert (str.in_re (E0_eid t0) (re.++ (str.to_re "ab") (re.* re.allchar))))
(assert (str.in_re (E0_eid t0) (re.++ (re.* re.allchar) (str.to_re "bc"))))
(assert (< (str.len (E0_eid t0)) 4))
(check-sat)
(get-value (t0))
; expect: unsat
; expect: sat
; expect: (
; expect:   (define-fun t0 () R1 (R1 (set.union (set.singleton E0_m0) (set.singleton E0_m1)) (as none (Option String)) #x7fffffffffffffff))
; expect: )
; expect: unsat
; expect: sat
; expect: ((t0 (E0 "abc")))
