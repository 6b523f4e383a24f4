(declare-const x String)
(assert (str.in_re (str.++ x "z" x) (re.++ (re.+ (str.to_re "a")) (str.to_re "z") (re.+ (str.to_re "b")))))
(check-sat)
