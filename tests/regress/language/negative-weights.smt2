; This is what z3py prints for PbLe with a negative weight.
(declare-fun q () Bool)
(declare-fun p () Bool)
(assert ((_ pble -1 -1 2) p q))
(check-sat)
; expect: sat
(get-value (p q))
; expect: ((p true) (q false))
