; A name whose definition was refused does not fall back to the operator of that name.
(define-fun-rec str.rev ((s String)) String t)
(assert (= (str.rev "ab") "ab"))
(check-sat)
; expect: (error "line 2 column 45: unknown symbol 't'")
; expect: (error "line 3 column 13: 'str.rev' cannot be used, as its declaration was refused")
; expect: unknown
