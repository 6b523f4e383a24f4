(declare-const s String)
(declare-const p Bool)
(assert (str.in_re s (re.range "a" "b")))
(push)
(check-sat)
(block-model-values (s))
(check-sat)
(get-value (s))
(block-model-values (s))
(check-sat)
; expect: sat
; expect: sat
; expect: ((s "b"))
; expect: unsat
(pop)
(assert (or (= s "a") (= s "b")))
(check-sat)
(block-model :literals)
(check-sat)
(block-model :literals)
(check-sat)
; expect: sat
; expect: sat
; expect: unsat
