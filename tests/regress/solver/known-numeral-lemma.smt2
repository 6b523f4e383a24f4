; A lemma about numerals that the search already has must not stand in for the exact ones.
(declare-fun x0 () String)
(declare-fun x2 () String)
(declare-fun x3 () String)
(assert (= x3 (ite (str.in_re x3 (re.++ (str.to_re "a") re.all)) x2 (str.from_int (str.len x0)))))
(assert (= (str.++ (str.from_int (str.to_int x2)) (str.from_int (str.len x2))) x3))
(assert (not (< 1 (str.len x0))))
(check-sat)
; expect: sat
