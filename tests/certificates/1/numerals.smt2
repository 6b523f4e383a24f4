(declare-const n Int)
(assert (<= 0 n 99))
(assert (> (str.len (str.from_int n)) 2))
(check-sat)
