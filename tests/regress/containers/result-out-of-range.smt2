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
