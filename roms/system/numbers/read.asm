; Reading decimal text.

; ---- read_number
; Reads a sign, digits, a point, more digits, and E with its own sign and digits, all optional. The
; digits are gathered as a whole number, which is then scaled by tens.
; In:    the text pointer at the first character
; Out:   FAC, not rounded; the text pointer at the first character not used; VALUE_TYPE; raises
;        OVERFLOW
; Uses:  A, X, Y, ARG, DECIMAL_POINT, DECIMAL_SCALE, RESULT_SIGN, scratch
read_number:
    jsr zero_fac
    sta VALUE_TYPE
    sta DECIMAL_POINT
    jsr read_sign
    stx RESULT_SIGN
.character:
    bcs .other
    and #$0F
    pha
    jsr scale_up
    pla
    jsr add_signed_byte
.next:
    jsr CHRGET
    jmp .character
.other:
    ldy DECIMAL_POINT
    bne .fraction
    sty DECIMAL_SCALE           ; only digits after the point count towards the scale
    dec DECIMAL_POINT
    cmp #"."
    beq .next
.fraction:
    jsr read_exponent
    sta DECIMAL_SCALE
.scale:
    lda DECIMAL_SCALE
    beq .sign
    bmi .down
    jsr scale_up
    jmp .scale
.down:
    jsr scale_down
    jmp .scale
.sign:
    lda RESULT_SIGN
    jmp negate_if_minus

#piece
; ---- read_exponent
; Reads the E part, if there is one. Past two digits, a negative one is taken as -100.
; In:    A the character at the text pointer
; Out:   A the exponent + DECIMAL_SCALE; raises OVERFLOW
; Uses:  A, X, Y
read_exponent:
    ldy #0
    cmp #"E"
    bne .add
    jsr CHRGET
    jsr read_sign
.digit:
    bcs .add
    and #$0F
    cpy #10
    bcc .tens
    txa
    bmi .tiny
    jmp overflow
.ten:
    adc #10
.tens:
    dey
    bpl .ten
    skip2
.tiny:
    lda #100
    tay
    jsr CHRGET
    jmp .digit
.add:
    tya
    cpx #$80
    bcc .positive
    eor #$FF                    ; the carry completes the negation
.positive:
    adc DECIMAL_SCALE
    rts

#piece
; ---- read_sign
; Steps over a + or -, which in a program line is a token.
; Out:   X = $FF after a minus, else 0; A and the flags as from CHRGOT
; Uses:  A, X
read_sign:
    ldx #0
    jsr CHRGOT
    bcc .none
    cmp #"+"
    beq .skip
    cmp #TOKEN_PLUS
    beq .skip
    cmp #"-"
    beq .minus
    cmp #TOKEN_MINUS
    beq .minus
    sec
.none:
    rts
.minus:
    dex
.skip:
    jmp CHRGET

#piece
; ---- scale_up, times_ten (MUL10, $EA39)
; Multiplies FAC, rounded, by ten, as 8x + 2x. scale_up also takes one from DECIMAL_SCALE.
; Out:   raises OVERFLOW
; Uses:  A, X, Y, ARG
scale_up:
    dec DECIMAL_SCALE
#entry $EA39 MUL10
times_ten:
    lda FAC_EXPONENT
    bne .nonzero
    rts
.nonzero:
    jsr round_to_arg            ; leaves the exponent in A
    inc FAC_EXPONENT
    clc
    adc #3
    sta ARG_EXPONENT
    bcs .overflow
    jmp add_arg
.overflow:
    jmp overflow

#piece
; ---- scale_down, over_ten (DIV10, $EA55)
; Divides FAC, rounded, by ten, and adds one to DECIMAL_SCALE; or just divides FAC's magnitude.
; Uses:  A, X, Y, ARG, scratch
#entry $EA55 DIV10
over_ten:
    lsr FAC_SIGN
    skip2
scale_down:
    inc DECIMAL_SCALE
    lda #<constant_ten
    jmp divide_by_constant
