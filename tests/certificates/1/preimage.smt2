(declare-const x String)
(assert (not (str.contains x "&")))
(assert (str.contains (str.replace_all (str.replace_all x "&" "&amp;") "</" "&lt;") "&amp;lt;"))
(check-sat)
