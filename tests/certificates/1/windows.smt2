(declare-const x String)
(declare-const n Int)
(assert (not (= (str.substr (str.++ "B" x) 1 n) (str.substr x 0 n))))
(check-sat)
