; The function that gives seq.nth its value out of range is never printed.
(declare-const x String)
(assert (= (seq.nth x 0) (_ Char 97)))
(get-assertions)
; expect: ((= (seq.nth x 0) "a"))
