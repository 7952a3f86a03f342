; The errors of arithmetic.

; ---- illegal_quantity, overflow
; Raises ILLEGAL QUANTITY or OVERFLOW.
; Out:   never returns
illegal_quantity:
    ldx #ERROR_ILLEGAL_QUANTITY
    skip2
overflow:
    ldx #ERROR_OVERFLOW
    jmp raise_error
