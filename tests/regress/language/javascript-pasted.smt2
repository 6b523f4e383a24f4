; The escapes of a pasted pattern are JavaScript's, also through a name.
(define-const bracket String "^[\u005d]$")
(assert (js.test "]" bracket ""))
(assert (let ((dot "^\u002e$")) (not (js.test "a" dot ""))))
(assert (not (js.test "a" "^\u{2e}$" "u")))
(assert (js.test "\" "^\u005c$" ""))
(assert (js.test "\u{5c}u0041" "^\\u0041$" ""))
(assert (str.in_re "*" (re.from_ecma2020 "\u002a")))
; Dumps escape a backslash, a quote and what is not printable ASCII.
(assert (js.test "7" "^\u{5c}d$" ""))
(assert (js.test "]" "^[\u{5c}u005d]$" "u"))
(assert (js.test "\u{e9}""\u{a}" "^\\u{e9}\u{22}\u{a}$" ""))
(check-sat)
; expect: sat
