; Work on FAC's 40-bit mantissa: shifting, negating, normalising and rounding.

; ---- shift_right
; Shift the mantissa right, leaving the exponent alone.
; In:    A the number of bits
; Out:   Z set
; Uses:  A, Y
shift_right:
        cmp #40
        bcs clear_mantissa
.bytes: cmp #8
        bcc .bits
        sbc #8
        ldy FAC+4
        sty FAC_GUARD
        ldy FAC+3
        sty FAC+4
        ldy FAC+2
        sty FAC+3
        ldy FAC+1
        sty FAC+2
        ldy #0
        sty FAC+1
        beq .bytes              ; always
.bits:  tay
        beq .done
        lda FAC+1
.bit:   lsr
        ror FAC+2
        ror FAC+3
        ror FAC+4
        ror FAC_GUARD
        dey
        bne .bit
        sta FAC+1
.done:  rts

; ---- set_biased_exponent
; End a product or a quotient, whose exponent may be out of range.
; In:    carry:A the exponent plus 128, in nine bits
; Out:   as normalise; raises OVERFLOW
; Uses:  A, X, Y
set_biased_exponent:
        bcs .large
        sbc #128 - 1
        bcc zero_fac
        bcs normalise           ; always
.large: adc #128 - 1
        bcc normalise
        jmp overflow

; ---- normalise
; Shift the mantissa left until its top bit is set. Underflow gives zero, and so,
; as in Applesoft, does a mantissa with nothing above its guard byte.
; In:    A the exponent; FAC's sign and mantissa
; Out:   FAC
; Uses:  A, X, Y
normalise:
        tax
        beq zero_fac
        lda FAC+1
        bmi .done
        beq .byte
.bit:   dex
        beq zero_fac
        asl FAC_GUARD
        rol FAC+4
        rol FAC+3
        rol FAC+2
        rol
        bpl .bit
        sta FAC+1
.done:  stx FAC_EXPONENT
        rts
.byte:  ldy FAC_GUARD
        sta FAC_GUARD
        lda FAC+2
        sta FAC+1
        lda FAC+3
        sta FAC+2
        lda FAC+4
        sta FAC+3
        sty FAC+4
        ora FAC+2
        ora FAC+1
        beq zero_fac
        txa
        sec
        sbc #8
        bcs normalise           ; else fall through

; ---- zero_fac
; Set FAC to zero; clear_mantissa keeps the exponent and the sign.
; Out:   A = 0
zero_fac:
        lda #0
        sta FAC_SIGN
        sta FAC_EXPONENT
clear_mantissa:
        lda #0
        sta FAC_GUARD
        sta FAC+4
        sta FAC+3
        sta FAC+2
        sta FAC+1
        rts

#piece
; ---- negate_mantissa
; Take the mantissa's two's complement; invert_mantissa takes its ones' complement.
; Uses:  A, X
invert_mantissa:
        clc
        skip1
negate_mantissa:
        sec
        lda #0
        sbc FAC_GUARD
        sta FAC_GUARD
        ldx #4
.byte:  lda #0
        sbc FAC,x
        sta FAC,x
        dex
        bne .byte
        rts

#piece
; ---- round_fac
; Round to 32 bits, halves away from zero.
; Out:   FAC rounded; carry set if the guard byte was half or more; raises OVERFLOW
; Uses:  A, X
round_fac:
        asl FAC_GUARD
        lda #0
        sta FAC_GUARD
        bcc mantissa_done
        lda FAC_EXPONENT
        beq mantissa_done       ; else fall through

; ---- increment_mantissa
; Add one just above the guard byte. The exponent lies next to the high byte, so a
; carry out of the mantissa simply goes on into it.
; In:    for increment_from_x, X the index in FAC of the byte to begin at
; Out:   raises OVERFLOW
; Uses:  A, X
increment_mantissa:
        ldx #4
increment_from_x:
        inc FAC,x
        bne .top_bit
        dex
        bpl increment_from_x
        jmp overflow
.top_bit:
        lda #$80
        ora FAC+1
        sta FAC+1
mantissa_done:
        rts

#piece
; ---- round_loop_limit
; Round the limit of a FOR loop. In Applesoft a positive limit whose mantissa
; carries out turns negative, where its exponent should have gone up.
; Uses:  A, X, Y
round_loop_limit:
        ldy FAC_EXPONENT
        lda FAC_SIGN
        bpl .positive
        jmp round_fac
.positive:
        lda #1
        sta FAC_EXPONENT
        jsr round_fac           ; makes that 2 if the mantissa carries out
        lsr FAC_EXPONENT
        lsr FAC_EXPONENT
        ror FAC_SIGN
        sty FAC_EXPONENT
        rts
