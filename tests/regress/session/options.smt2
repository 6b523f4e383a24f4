(set-option :print-success true)
; expect: success
(set-option :timeout 90000)
; expect: success
(get-option :timeout)
; expect: 90000
(set-option :no-such-option 1)
; expect: unsupported
(get-info :name)
; expect: (:name "Ropewalk")
(echo "a ""b"" ;c")
; expect: "a ""b"" ;c"
(exit)
; expect: success
(check-sat)
