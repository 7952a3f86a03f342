; Signs and comparison.

; ---- compare_packed, compare_arg, compare_constant
; Compares a left operand with FAC.
; In:    Y:A the address of the packed left operand; compare_arg takes ARG instead, and
;        compare_constant the low byte of a constant's address in A
; Out:   A = $FF, 0 or 1 as it is below, equal to or above FAC; N and Z to match
; Uses:  A, X, Y, ARG
compare_constant:
    ldy #>number_constants
compare_packed:
    jsr load_arg
compare_arg:
    lda FAC_EXPONENT
    cmp ARG_EXPONENT
    bne .unequal
    tax
    beq sign_of_fac.done        ; both are zero
    ldx #0
.byte:
    lda FAC + 1,x
    cmp ARG + 1,x
    bne .unequal
    inx
    cpx #3
    bne .byte
    lda FAC_GUARD               ; Applesoft rounds the last byte alone, dropping any carry
    asl
    lda FAC + 4
    tax
    adc #0
    eor ARG + 4
    bne .last_byte
    lda ARG_SIGN
    eor FAC_SIGN
    and #$80
    beq sign_of_fac.done
.last_byte:
    cpx ARG + 4
.unequal:                       ; the sign of the larger magnitude decides
    lda ARG_SIGN
    bcc sign_of_fac.from_bit_7
    lda FAC_SIGN
    eor #$80
    bcs sign_of_fac.from_bit_7  ; always

; ---- sign_of_fac
; Tells FAC's sign.
; Out:   A = $FF, 0 or 1 as FAC is negative, zero or positive; N and Z to match
; Uses:  A
sign_of_fac:
    lda FAC_EXPONENT
    beq sign_of_fac.done
    lda FAC_SIGN
.from_bit_7:
    ora #$7F
    bmi sign_of_fac.done
    lda #1
.done:
    rts

#piece
; ---- negate_fac, negate_if_minus
; Changes FAC's sign, unless it is zero.
; In:    N set to do so, at negate_if_minus
; Uses:  A
negate_if_minus:
    bpl negate_fac.done
negate_fac:
    lda FAC_EXPONENT
    beq negate_fac.done
    lda #$80
    eor FAC_SIGN
    sta FAC_SIGN
.done:
    rts

#piece
; ---- function_abs (ABS, $EBAF)
; FAC = its magnitude.
; Uses:  FAC
#entry $EBAF
function_abs:
    lsr FAC_SIGN
    rts
