; ---- illegal_quantity, overflow
; Raise these errors.
illegal_quantity:
        ldx #53
        skip2
overflow:
        ldx #69
        jmp ERROR
