(declare-const x String)
(assert (str.in_re x (re.+ (re.range "1" "5"))))
(assert (< (str.to_int x) 0))
(check-sat)
