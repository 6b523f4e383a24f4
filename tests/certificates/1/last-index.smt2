(declare-const x String)
(assert (< (str.last_indexof x "/") (str.indexof x "/" 0)))
(check-sat)
