(declare-const x String)(simplify (str.++ "a" "b"))
; expect: "ab"
(check-sat)
; expect: sat
(simplify (+ (str.len x) (str.len (str.++ "a" "b"))) :som true)
; expect: (+ (str.len x) 2)
(simplify (and (< 1 2) (= x (ite (= 1 2) x "a"))))
; expect: (= x "a")
(simplify (or (= x "") (str.in_re "aa" (re.* (str.to_re "a")))))
; expect: true
; Division by zero and a character out of range differ from one model to another.
(simplify (= (div (+ 1 1) 0) (div_total 2 0)))
; expect: (= (div 2 0) 0)
(simplify (str.++ (seq.nth "ab" 1) (seq.nth "ab" (+ 1 1)) (seq.nth x (- 1 1))))
; expect: (str.++ "b" (seq.nth "ab" 2) (seq.nth x 0))
(simplify (js.replace (seq.nth (js.split "a b" " " "") 1) "b" "" "[$&]"))
; expect: "[b]"
; A refused command that asserts nothing leaves the answer alone.
(simplify nowhere)
; expect: (error "line 19 column 11: unknown symbol 'nowhere'")
(check-sat)
; expect: sat
