(declare-const r RegLan)
(assert (= r (re.+ (str.to_re "a"))))
(assert (not (= re.none (re.inter r (re.+ (str.to_re "b"))))))
(check-sat)
