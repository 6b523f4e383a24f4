(declare-const x String)
(assert (str.contains (str.to_lower (str.rev x)) "A"))
(check-sat)
