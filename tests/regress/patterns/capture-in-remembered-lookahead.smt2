; Outside JavaScript a group keeps its capture between iterations. From the first start, the second iteration captures
; what the first did, wholly or at one end. From the next start, that same lookahead or atomic group must capture anew.
(check-sat-assuming ((distinct (seq.nth (python.exec "aab" "(?:(?=a*(b))a|b){2}$" "") 1) "b")))
; expect: unsat
(check-sat-assuming ((distinct (seq.nth (python.exec "aab" "(?:(?=(a*))a|b){2}$" "") 1) "a")))
; expect: unsat
(check-sat-assuming ((distinct (seq.nth (pcre.exec "aab" "(?:(?>(?=a*(b))a)|b){2}$" "") 1) "b")))
; expect: unsat
(declare-const s String)
(assert (= (str.len s) 3))
(assert (str.prefixof "aa" s))
(assert (= (python.replace s "(?:(?=a*(b))a|b){2}$" "" "<\1>") "a<b>"))
(check-sat)
; expect: sat
(get-value (s))
; expect: ((s "aab"))
