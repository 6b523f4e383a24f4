(declare-const x String)
(assert (= (str.++ "aabb" x) (str.++ x "abab")))
(check-sat)
