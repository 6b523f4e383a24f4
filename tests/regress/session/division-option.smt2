; An option that would change the verdict is not accepted.
(set-option :rewriter.hi_div0 false)
(assert (distinct (bvudiv #x1 #x0) #xf))
(check-sat)
; expect: unsupported
; expect: unsat
