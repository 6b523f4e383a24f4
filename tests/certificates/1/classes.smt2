(declare-const x String)
(assert (str.contains (str.replace_re_all x (re.range "<" ">") "_") "="))
(check-sat)
