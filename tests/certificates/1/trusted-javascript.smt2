(declare-const x String)
(assert (or (= (str.len x) (- 1)) (js.test x "^a+$" "")))
(assert (str.contains x "b"))
(check-sat)
