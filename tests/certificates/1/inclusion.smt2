(declare-const x String)
(assert (str.in_re x (re.+ (re.union (str.to_re "ab") ((_ re.loop 2 3) (re.range "c" "d"))))))
(assert (not (str.in_re x (re.* (re.range "a" "z")))))
(check-sat)
