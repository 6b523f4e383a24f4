; A sequence that no assertion relates to a JavaScript result is still "" out of range where the two are equal.
(declare-const s String)
(declare-const q (Seq String))
(assert (= (seq.len (js.match s "a" "")) 0))
(assert (= (seq.nth q 5) "b"))
(check-sat)
; expect: sat
(get-value ((= q (js.match s "a" ""))))
; expect: (((= q (js.match s "a" "")) false))
(assert (= (seq.len q) 0))
(check-sat)
; expect: unsat
(reset)
(declare-const s String)
(declare-const q (Seq String))
(assert (= (seq.len (js.match s "a" "")) 0))
(assert (= (seq.nth q 5) "b"))
(assert (= (seq.len q) 0))
(check-sat)
; expect: unsat
