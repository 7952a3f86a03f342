; Addition and subtraction.

; ---- subtract_packed (FSUB, $E7A7), subtract_arg (FSUBT, $E7AA), subtract_from_constant
; FAC = the left operand - FAC.
; In:    Y:A the address of the packed left operand; subtract_arg takes ARG instead, and
;        subtract_from_constant the low byte of a constant's address in A
; Uses:  A, X, Y, ARG
subtract_from_constant:
    ldy #>number_constants
#entry $E7A7 FSUB
subtract_packed:
    jsr load_arg
#entry $E7AA FSUBT
subtract_arg:
    jsr negate_fac
    jmp add_arg

#piece
; Addition, worked through.
;
; Two mantissas can be added only when their bits have the same weights, so the number with the
; smaller exponent is shifted right by the difference. For 5 + 0.75, with the exponents less 128:
;
;     ARG   .101     * 2^3         .10100 * 2^3
;     FAC   .11      * 2^0   ->    .00011 * 2^3
;                                  .10111 * 2^3 = 5.75
;
; Invariant, from .align on: ARG has the larger exponent, which is the result's before it is
; normalised. Bits shifted below FAC's guard byte are lost, which is why 1 + 1E-13 is 1.
;
; Like signs add, and may carry out by one bit. Unlike signs subtract, and may cancel any number
; of leading bits, which normalise then fills from the right with zeros.

; ---- add_packed (FADD, $E7BE), add_arg (FADDT, $E7C1), add_constant
; FAC = the left operand + FAC.
; In:    Y:A the address of the packed left operand; add_arg takes ARG instead, and add_constant
;        the low byte of a constant's address in A
; Out:   NUMBER_POINTER still at a packed operand; raises OVERFLOW
; Uses:  A, X, Y, ARG
add_constant:
    ldy #>number_constants
#entry $E7BE FADD
add_packed:
    jsr load_arg
#entry $E7C1 FADDT
add_arg:
    lda FAC_EXPONENT
    beq exchange                ; ARG + 0 is ARG
    lda #0                      ; a left operand is rounded, so it has no guard bits
    sta ARG_GUARD
.order:
    lda ARG_EXPONENT
    beq exchange.done           ; 0 + FAC is FAC
    sec
    sbc FAC_EXPONENT            ; by how many bits is ARG larger?
    bcs .align
    jsr exchange                ; only FAC can be shifted, so it takes the smaller
    bcc .order                  ; always
.align:
    tax                         ; X keeps the difference
    beq .signs
    jsr shift_right             ; now equal places have equal weights
.signs:
    ldy ARG_SIGN
    tya
    eor FAC_SIGN                ; bit 7: the signs differ
    sty FAC_SIGN                ; the result has ARG's sign, unless we find otherwise
    bmi .difference
    dex                         ; $FF only if the exponents are equal,
    cpx #$FF                    ; when Applesoft adds one more, by the carry
    jsr add_mantissas
    lda ARG_EXPONENT
    sta FAC_EXPONENT
    bcc exchange.done           ; the sum is below 1, and its top bit is still set
    lda #1                      ; it reached 1, so halve it,
    jsr shift_right
    ldx #0                      ; add 1 to the exponent,
    jmp increment_from_x        ; and put the carried bit on top
.difference:
    sec                         ; FAC = ARG - FAC, from the lowest byte up
    lda ARG_GUARD
    sbc FAC_GUARD
    sta FAC_GUARD
    lda ARG + 4
    sbc FAC + 4
    sta FAC + 4
    lda ARG + 3
    sbc FAC + 3
    sta FAC + 3
    lda ARG + 2
    sbc FAC + 2
    sta FAC + 2
    lda ARG + 1
    sbc FAC + 1
    sta FAC + 1
    bcs .normalise              ; no borrow: ARG's magnitude was at least FAC's
    jsr negate_mantissa         ; FAC was the larger after all, so take the magnitude
    jsr negate_fac              ; and FAC's own sign
.normalise:
    lda ARG_EXPONENT
    jmp normalise

; ---- exchange
; Swaps FAC and ARG. FAC's guard byte goes to ARG_GUARD.
; Uses:  A, X, Y; keeps the carry
exchange:
    ldx #5
.byte:
    ldy FAC,x
    lda ARG,x
    sty ARG,x
    sta FAC,x
    dex
    bpl .byte
    lda FAC_GUARD
    sta ARG_GUARD
    inx
    stx FAC_GUARD
.done:
    rts

#piece
; ---- add_mantissas
; Adds ARG's mantissa, ARG_GUARD and the carry to FAC's mantissa.
; Out:   the carry
; Uses:  A
add_mantissas:
    lda ARG_GUARD
    adc FAC_GUARD
    sta FAC_GUARD
    lda ARG + 4
    adc FAC + 4
    sta FAC + 4
    lda ARG + 3
    adc FAC + 3
    sta FAC + 3
    lda ARG + 2
    adc FAC + 2
    sta FAC + 2
    lda ARG + 1
    adc FAC + 1
    sta FAC + 1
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
