(declare-const n Int)
(declare-const d Int)
(check-sat-assuming ((= d 0) (or (distinct (div_total n d) 0) (distinct (mod_total n d) n))))
; expect: unsat
(check-sat-assuming ((= n (- 7)) (= d (- 2))))
; expect: sat
(get-value ((div_total n d) (mod_total n d)))
; expect: (((div_total n d) 4) ((mod_total n d) 1))
