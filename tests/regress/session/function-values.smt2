; SBV asks for a function by its name, and z3py prints a recursive call with an index.
(declare-fun f (Int) String)
(define-fun-rec twice ((k Int)) Int (ite (<= k 0) 0 (+ 2 ((_ twice 0) (- k 1)))))
(assert (= (f ((_ twice 0) 2)) "a"))
(check-sat)
(get-value (f (twice 3)))
; expect: sat
; expect: ((f (lambda ((x!0 Int)) (ite (= x!0 4) "a" "a"))) ((twice 3) 6))
