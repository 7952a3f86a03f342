; Customary addresses of the arithmetic, where our routine lies elsewhere or has another contract.

; ---- load_arg_entry (CONUPK, $E9E3)
; As load_arg.
; In:    Y:A the packed number's address
; Out:   ARG; A FAC's exponent, with Z to match
; Uses:  A, Y
#entry $E9E3 CONUPK
load_arg_entry:
    jsr load_arg
    lda FAC_EXPONENT
    rts

#piece
; ---- float_entry (FLOAT, $EB93)
; As float_signed_byte.
; In:    A the integer
; Uses:  A, X, Y
#entry $EB93 FLOAT
float_entry:
    jmp float_signed_byte

#piece
; ---- compare_entry (FCOMP, $EBB2)
; As compare_packed, but the other way round, and ARG is kept.
; In:    Y:A the packed number's address
; Out:   A = $FF, 0 or 1 as FAC is below, equal to or above it; N and Z to match
; Uses:  A, X, Y, NUMBER_POINTER
#entry $EBB2 FCOMP
compare_entry:
    sta NUMBER_POINTER
    ldx #5
.save:
    lda ARG,x
    pha
    dex
    bpl .save
    lda NUMBER_POINTER
    jsr compare_packed
    eor #$FF
    tay
    ldx #-6
.restore:
    pla
    sta ARG + 6,x               ; the index wraps within the zero page
    inx
    bne .restore
    iny
    tya
    rts

#piece
; ---- floor_entry (QINT, $EBF2)
; As floor_mantissa.
; Out:   FAC + 1 to FAC + 4 the floor in two's complement, high byte first
; Uses:  A, X, Y
#entry $EBF2 QINT
floor_entry:
    jmp floor_mantissa

#piece
; ---- negate_entry (NEGOP, $EED0)
; As negate_fac.
; Uses:  A
#entry $EED0 NEGOP
negate_entry:
    jmp negate_fac
