(declare-const n Int)
(assert (<= 48 n 57))
(assert (distinct (str.to_int (str.from_code n)) (- n 48)))
(check-sat)
