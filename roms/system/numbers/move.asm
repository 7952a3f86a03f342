; Moving numbers between memory, the stack, FAC and ARG.

; ---- load_fac (MOVFM, $EAF9), load_fac_at_pointer, load_constant
; Unpacks a number into FAC.
; In:    Y:A its address; load_fac_at_pointer takes NUMBER_POINTER instead, and load_constant the
;        low byte of a constant's address in A
; Out:   FAC, rounded; NUMBER_POINTER at the number
; Uses:  A, Y
load_constant:
    ldy #>number_constants
#entry $EAF9 MOVFM
load_fac:
    sty NUMBER_POINTER + 1
    sta NUMBER_POINTER
load_fac_at_pointer:
    ldy #0
    sty FAC_GUARD
    lda (NUMBER_POINTER),y
    sta FAC_EXPONENT
    iny
    lda (NUMBER_POINTER),y
    sta FAC_SIGN
    ora #$80
    sta FAC + 1
    iny
    lda (NUMBER_POINTER),y
    sta FAC + 2
    iny
    lda (NUMBER_POINTER),y
    sta FAC + 3
    iny
    lda (NUMBER_POINTER),y
    sta FAC + 4
    rts

#piece
; ---- load_arg
; Unpacks a number into ARG.
; In:    Y:A its address
; Out:   ARG; NUMBER_POINTER at the number
; Uses:  A, Y
load_arg:
    sty NUMBER_POINTER + 1
    sta NUMBER_POINTER
    ldy #0
    lda (NUMBER_POINTER),y
    sta ARG_EXPONENT
    iny
    lda (NUMBER_POINTER),y
    sta ARG_SIGN
    ora #$80
    sta ARG + 1
    iny
    lda (NUMBER_POINTER),y
    sta ARG + 2
    iny
    lda (NUMBER_POINTER),y
    sta ARG + 3
    iny
    lda (NUMBER_POINTER),y
    sta ARG + 4
    rts

#piece
; ---- store_fac (MOVMF, $EB2B), store_fac_at_pointer, store_fac_in_page_zero
; Rounds FAC and stores it packed.
; In:    Y:X the address; store_fac_at_pointer takes NUMBER_POINTER instead, and
;        store_fac_in_page_zero just X
; Out:   FAC rounded; NUMBER_POINTER at the number
; Uses:  A, X, Y
store_fac_in_page_zero:
    ldy #0
#entry $EB2B MOVMF
store_fac:
    sty NUMBER_POINTER + 1
    stx NUMBER_POINTER
store_fac_at_pointer:
    jsr round_and_pack
    ldy #1
    sta (NUMBER_POINTER),y
    iny
    lda FAC + 2
    sta (NUMBER_POINTER),y
    iny
    lda FAC + 3
    sta (NUMBER_POINTER),y
    iny
    lda FAC + 4
    sta (NUMBER_POINTER),y
    ldy #0
    lda FAC_EXPONENT
    sta (NUMBER_POINTER),y
    rts

#piece
; ---- round_and_pack
; Rounds FAC and works out the one byte that packing changes.
; Out:   A the high mantissa byte with the sign in bit 7
; Uses:  A, X
round_and_pack:
    lda FAC_GUARD
    beq .rounded
    jsr round_fac
.rounded:
    lda FAC + 1
    bit FAC_SIGN
    bmi .done
    and #$7F
.done:
    rts

#piece
; ---- push_fac
; Rounds FAC and leaves it on the stack, beneath the return address: call it with JSR.
; Out:   five bytes pushed; after TSX they are a packed number at $0101,X
; Uses:  A, X, Y, ARG_GUARD
push_fac:
    jsr round_and_pack
    sta ARG_GUARD
    pla
    tay
    pla
    tax
    lda FAC + 4
    pha
    lda FAC + 3
    pha
    lda FAC + 2
    pha
    lda ARG_GUARD
    pha
    lda FAC_EXPONENT
    pha
.return:
    txa
    pha
    tya
    pha
    rts

; ---- pop_arg
; Pulls the number that push_fac left into ARG: call it with JSR.
; Uses:  A, X, Y
pop_arg:
    pla
    tay
    pla
    tax
    pla
    sta ARG_EXPONENT
    pla
    sta ARG_SIGN
    ora #$80
    sta ARG + 1
    pla
    sta ARG + 2
    pla
    sta ARG + 3
    pla
    sta ARG + 4
    jmp push_fac.return

#piece
; ---- round_to_arg (MOVAF, $EB63)
; Rounds FAC and copies it to ARG, to be the next left operand.
; Out:   A the exponent
; Uses:  A, X
#entry $EB63 MOVAF
round_to_arg:
    jsr round_fac
    ldx #5
.byte:
    lda FAC,x
    sta ARG,x
    dex
    bpl .byte
    rts
