; Can this C code copy more bytes than it allocates?
;   unsigned short len = strlen(password) + strlen(salt) + 1;
;   if (len <= 32) strcat(strcpy(malloc(len), password), salt);
(declare-const password String)
(define-const salt String "8f3kq0zx")
(define-const len (_ BitVec 16)
  (bvadd ((_ str.len_bv 16) password) ((_ str.len_bv 16) salt) (_ bv1 16)))

(assert (str.in_re password (re.+ (re.range "a" "z"))))           ; the password is valid,
(assert (bvule len (_ bv32 16)))                                  ; the size check passes,
(assert (>= (str.len (str.++ password salt)) (ubv_to_int len)))   ; and the text and its NUL do not fit
(check-sat)
(get-value ((str.len password) len))
