; A JavaScript result has "" out of range also as the branch of an ite, whatever another sequence has there.
(declare-const s String)
(declare-const t String)
(declare-const p Bool)
(declare-const q (Seq String))
(define-fun first () String (seq.nth (ite p (js.match s "a" "g") (js.match t "b" "g")) 0))
(check-sat-assuming ((= first "x")))
; expect: unsat
(assert (= (seq.len q) 0))
(assert (= (seq.nth q 0) "x"))
(check-sat-assuming ((= first "a")))
; expect: sat
; Only an empty result starts with "". It equals q, and so cannot differ from q at 0.
(check-sat-assuming ((= (str.len first) 0)))
; expect: unsat
(reset)

; A read is a function of the sequence's value, also after its constant has been replaced by the result.
(declare-const none (Seq String))
(assert (= none (js.match "" "a" "")))
(assert (distinct (seq.nth none 1) (seq.nth (as seq.empty (Seq String)) 1)))
(check-sat)
; expect: unsat
(reset)

; The same where the result is not constant. Only an empty result starts with "".
(declare-const s String)
(declare-const found (Seq String))
(assert (= found (js.exec s "a" "")))
(assert (= (seq.nth found 0) ""))
(assert (= (seq.nth (as seq.empty (Seq String)) 0) "z"))
(check-sat)
; expect: unsat
(reset)

; The pattern matches nothing, so the result is the empty sequence that it is computed from.
(declare-const found (Seq String))
(define-fun outside () String (seq.nth (as seq.empty (Seq String)) 0))
(assert (distinct (seq.nth found 0) outside))
(assert (= found (js.exec outside "a(?=b)c" "")))
(check-sat)
; expect: unsat
(reset)

; A result that is not empty leaves the read of the empty sequence free.
(declare-const s String)
(declare-const found (Seq String))
(assert (= found (js.exec s "a" "")))
(assert (= (seq.nth found 1) ""))
(assert (= (seq.nth (as seq.empty (Seq String)) 1) "z"))
(check-sat)
; expect: sat
