; Addition and subtraction.

; ---- subtract_packed (FSUB, $E7A7)
; FAC = the left operand - FAC.
; In:    Y:A the address of the packed left operand; subtract_arg takes ARG instead,
;        and subtract_from_constant the low byte of a constant's address in A
; Uses:  A, X, Y, ARG
subtract_from_constant:
        ldy #>number_constants
#entry $E7A7 FSUB
subtract_packed:
        jsr load_arg
subtract_arg:
        jsr negate_fac
        jmp add_arg

#piece
; ---- add_packed (FADD, $E7BE)
; FAC = the left operand + FAC.
; In:    as for subtract_packed
; Out:   NUMBER_POINTER still at a packed operand; raises OVERFLOW
; Uses:  A, X, Y, ARG
add_constant:
        ldy #>number_constants
#entry $E7BE FADD
add_packed:
        jsr load_arg
add_arg:
        lda FAC_EXPONENT
        beq exchange
        lda #0
        sta ARG_GUARD
.order: lda ARG_EXPONENT
        beq exchanged
        sec
        sbc FAC_EXPONENT
        bcs .align
        jsr exchange            ; only FAC can be shifted, so it takes the smaller
        bcc .order              ; always
.align: tax
        beq .signs
        jsr shift_right
.signs: ldy ARG_SIGN
        tya
        eor FAC_SIGN
        sty FAC_SIGN
        bmi .difference
        dex
        cpx #$FF                ; Applesoft adds one more when the exponents are equal
        jsr add_mantissas
        lda ARG_EXPONENT
        sta FAC_EXPONENT
        bcc exchanged
        lda #1
        jsr shift_right
        ldx #0
        jmp increment_from_x

.difference:
        sec
        lda ARG_GUARD
        sbc FAC_GUARD
        sta FAC_GUARD
        lda ARG+4
        sbc FAC+4
        sta FAC+4
        lda ARG+3
        sbc FAC+3
        sta FAC+3
        lda ARG+2
        sbc FAC+2
        sta FAC+2
        lda ARG+1
        sbc FAC+1
        sta FAC+1
        bcs .normalise
        jsr negate_mantissa     ; FAC was the larger after all
        jsr negate_fac
.normalise:
        lda ARG_EXPONENT
        jmp normalise

; ---- exchange
; Swap FAC and ARG. FAC's guard byte goes to ARG_GUARD.
; Uses:  A, X, Y; keeps the carry
exchange:
        ldx #5
.byte:  ldy FAC,x
        lda ARG,x
        sty ARG,x
        sta FAC,x
        dex
        bpl .byte
        lda FAC_GUARD
        sta ARG_GUARD
        inx
        stx FAC_GUARD
exchanged:
        rts

#piece
; ---- add_mantissas
; Add ARG's mantissa, ARG_GUARD and the carry to FAC's mantissa.
; Out:   the carry
; Uses:  A
add_mantissas:
        lda ARG_GUARD
        adc FAC_GUARD
        sta FAC_GUARD
        lda ARG+4
        adc FAC+4
        sta FAC+4
        lda ARG+3
        adc FAC+3
        sta FAC+3
        lda ARG+2
        adc FAC+2
        sta FAC+2
        lda ARG+1
        adc FAC+1
        sta FAC+1
        rts

#piece
; ---- add_signed_byte
; FAC = FAC, rounded, + a small integer.
; In:    A the integer
; Uses:  A, X, Y, ARG
add_signed_byte:
        tay
        jsr round_to_arg
        tya
        jsr float_signed_byte
        jmp add_arg
