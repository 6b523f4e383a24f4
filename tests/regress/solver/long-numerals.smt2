; A numeral that is only bounded from below may be too long to convert.
(declare-const x String)
(declare-const y String)
(assert (str.in_re x (re.+ (str.to_re "71"))))
(assert (str.in_re y (re.+ (str.to_re "25"))))
(assert (>= (str.len y) 40))
(assert (< (str.to_int y) (str.to_int x)))
(assert (<= (* 10 (str.to_int y)) (* 9 (str.len x))))
(check-sat)
; expect: sat
(reset)

; Its length decides a comparison only if nothing as large pulls the other way.
(define-const big Int (str.to_int (str.repeat "12" 1000000000000)))
(define-const small Int (str.to_int (str.++ (str.repeat "0" 1000000000000) "7")))
(define-const long Int (str.to_int (str.repeat "9" 5000)))
(check-sat)
(get-value ((< 5 big) (< (- 5 (* 3 big)) 0) (= (+ small big) 7) (<= (+ small 1) 8) (< long (+ long 1))))
; expect: sat
; expect: (((< 5 big) true) ((< (- 5 (* 3 big)) 0) true) ((= (+ small big) 7) false) ((<= (+ small 1) 8) true) ((< long (+ long 1)) true))
