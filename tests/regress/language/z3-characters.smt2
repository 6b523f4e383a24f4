; Out of range, Z3's seq.nth is some character, and the same one for the same arguments.
(declare-const x String)
(declare-const y String)
(assert (= x y "a"))
(check-sat-assuming ((= (char.to_int (seq.nth x 0)) 98)))
; expect: unsat
(check-sat-assuming ((= (seq.nth x 1) (_ Char 98))))
; expect: sat
(check-sat-assuming ((distinct (seq.nth x 1) (seq.nth y 1))))
; expect: unsat
