(set-option :global-declarations true)
(push)
(declare-const x String)
(define-fun empty () Bool (= x ""))
(assert empty)
(check-sat)
; expect: sat
(pop)
(assert (not empty))
(check-sat)
; expect: sat
(reset-assertions)
(check-sat-assuming (empty))
; expect: sat
(reset)
(get-option :global-declarations)
; expect: false
(declare-const x Int)
