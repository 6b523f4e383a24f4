; A JavaScript result in one query must not refute a read of an equal sequence in a later one.
(set-option :produce-unsat-assumptions true)
(declare-const x String)
(declare-const q (Seq String))
(declare-fun f ((Seq String)) Bool)
(assert (= x ""))
(assert (= (seq.len q) 0))
(assert (distinct (seq.nth q 10) ""))
(check-sat)
; expect: sat
(check-sat-assuming ((f (js.exec x "b" ""))))
; expect: unsat
(get-unsat-assumptions)
; expect: ((f (js.exec x "b" "")))
(check-sat)
; expect: sat
