; Work on FAC's 40-bit mantissa: shifting, negating, normalising and rounding.

; ---- shift_right
; Shifts FAC's mantissa right, leaving the exponent alone.
; In:    A the number of bits
; Out:   Z set
; Uses:  A, Y
shift_right:
    cmp #40
    bcs clear_mantissa
.bytes:
    cmp #8
    bcc .bits
    sbc #8
    ldy FAC + 4
    sty FAC_GUARD
    ldy FAC + 3
    sty FAC + 4
    ldy FAC + 2
    sty FAC + 3
    ldy FAC + 1
    sty FAC + 2
    ldy #0
    sty FAC + 1
    beq .bytes                  ; always
.bits:
    tay
    beq .done
    lda FAC + 1
.bit:
    lsr
    ror FAC + 2
    ror FAC + 3
    ror FAC + 4
    ror FAC_GUARD
    dey
    bne .bit
    sta FAC + 1
.done:
    rts

; ---- set_biased_exponent
; Ends a product or a quotient, whose exponent may be out of range.
; In:    carry:A the exponent plus 128, in nine bits
; Out:   as normalise; raises OVERFLOW
; Uses:  A, X, Y
set_biased_exponent:
    bcs .large
    sbc #128 - 1
    bcc zero_fac
    bcs normalise               ; always
.large:
    adc #128 - 1
    bcc normalise
    jmp overflow

; Normalising, worked through.
;
; A number has many forms, since doubling the mantissa and taking 1 from the exponent changes
; nothing. The normal one has the mantissa's top bit set. It wastes no bit on leading zeros, lets
; numbers be compared by exponent first, and frees that top bit to hold the sign when packed.
;
;     X     FAC + 1  FAC + 2  FAC + 3  FAC + 4  guard
;     144   00000000 00010110 ...                        22, just made from an integer
;     136   00010110 ...                                 after .byte
;     133   10110... ...                                 after three rounds of .bit
;
; Invariant: mantissa * 2^(X - 128) stays the same throughout. Within .bit, A stands for FAC + 1.

; ---- normalise
; Shifts the mantissa left until its top bit is set. Underflow gives zero, and so,
; as in Applesoft, does a mantissa with nothing above its guard byte.
; In:    A the exponent; FAC's sign and mantissa
; Out:   FAC
; Uses:  A, X, Y
normalise:
    tax
    beq zero_fac                ; an exponent of 0 is zero, whatever the mantissa
    lda FAC + 1
    bmi .done                   ; normal already
    beq .byte                   ; eight zeros can go at once
.bit:
    dex                         ; halve the scale,
    beq zero_fac                ; unless that is too small to hold,
    asl FAC_GUARD               ; and double the mantissa: the carry hands each bit up
    rol FAC + 4
    rol FAC + 3
    rol FAC + 2
    rol
    bpl .bit                    ; A was not 0, so a 1 is on top within seven rounds
    sta FAC + 1
.done:
    stx FAC_EXPONENT
    rts
.byte:
    ldy FAC_GUARD
    sta FAC_GUARD               ; A is 0, the byte that comes in at the bottom
    lda FAC + 2                 ; every other byte moves up a place
    sta FAC + 1
    lda FAC + 3
    sta FAC + 2
    lda FAC + 4
    sta FAC + 3
    sty FAC + 4
    ora FAC + 2                 ; was there anything above the guard byte?
    ora FAC + 1
    beq zero_fac
    txa
    sec
    sbc #8                      ; eight doublings
    bcs normalise               ; else that underflows, and falls through

; ---- zero_fac, clear_mantissa
; Sets FAC to zero. clear_mantissa keeps the exponent and the sign.
; Out:   A = 0
; Uses:  A
zero_fac:
    lda #0
    sta FAC_SIGN
    sta FAC_EXPONENT
clear_mantissa:
    lda #0
    sta FAC_GUARD
    sta FAC + 4
    sta FAC + 3
    sta FAC + 2
    sta FAC + 1
    rts

#piece
; ---- negate_mantissa, invert_mantissa
; Takes the two's complement of FAC's mantissa, or its ones' complement.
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
.byte:
    lda #0
    sbc FAC,x
    sta FAC,x
    dex
    bne .byte
    rts

#piece
; ---- round_fac
; Rounds to 32 bits, halves away from zero.
; Out:   FAC rounded; carry set if the guard byte was half or more; raises OVERFLOW
; Uses:  A, X
round_fac:
    asl FAC_GUARD
    lda #0
    sta FAC_GUARD
    bcc increment_from_x.done
    lda FAC_EXPONENT
    beq increment_from_x.done   ; else falls through

; ---- increment_mantissa, increment_from_x
; Adds one just above FAC's guard byte. The exponent lies next to the high byte, so a carry out of
; the mantissa simply goes on into it.
; In:    X the index in FAC of the byte to begin at, at increment_from_x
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
    ora FAC + 1
    sta FAC + 1
.done:
    rts

#piece
; ---- round_loop_limit
; Rounds FAC as the limit of a FOR loop. In Applesoft a positive limit whose mantissa carries out
; turns negative, where its exponent should have gone up.
; Uses:  A, X, Y
round_loop_limit:
    ldy FAC_EXPONENT
    lda FAC_SIGN
    bpl .positive
    jmp round_fac
.positive:
    lda #1
    sta FAC_EXPONENT
    jsr round_fac               ; makes that 2 if the mantissa carries out
    lsr FAC_EXPONENT
    lsr FAC_EXPONENT
    ror FAC_SIGN
    sty FAC_EXPONENT
    rts
