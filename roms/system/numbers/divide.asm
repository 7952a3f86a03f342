; Division, a bit at a time. The quotient is built in FAC and the remainder in ARG.

; ---- divide_packed (FDIV, $EA66)
; FAC = the left operand / FAC, rounded. The quotient is cut to 34 bits.
; In:    Y:A the address of the packed left operand; divide_arg takes ARG instead,
;        and divide_into_constant the low byte of a constant's address in A
; Out:   raises DIVISION BY ZERO, OVERFLOW
; Uses:  A, X, Y, ARG, RIGHT_MANTISSA
divide_into_constant:
        ldy #>number_constants
#entry $EA66 FDIV
divide_packed:
        jsr load_arg
divide_arg:
        jsr round_fac
        ldx #133
        lda FAC_EXPONENT
        bne .divisible
        jmp ERROR
.divisible:
        lda ARG_EXPONENT
        beq .exponent           ; with A = 0, which underflows
        jsr set_aside_mantissa
        tax                     ; X counts the quotient's bytes
        lda ARG+1               ; the remainder is carry:A:ARG+2 to ARG+4
        inc FAC_GUARD           ; bits gather here until this marker comes out
        clc
.bit:   bcs .subtract
        cmp RIGHT_MANTISSA
        bcc .record
        bne .subtract
        ldy ARG+4
        cpy RIGHT_MANTISSA+3
        tay
        lda ARG+3
        sbc RIGHT_MANTISSA+2
        lda ARG+2
        sbc RIGHT_MANTISSA+1
        tya
        bcc .record
.subtract:
        tay
        lda ARG+4
        sbc RIGHT_MANTISSA+3
        sta ARG+4
        lda ARG+3
        sbc RIGHT_MANTISSA+2
        sta ARG+3
        lda ARG+2
        sbc RIGHT_MANTISSA+1
        sta ARG+2
        tya
        sbc RIGHT_MANTISSA
        sec
.record:
        rol FAC_GUARD
        bcs .byte
.double:
        asl ARG+4
        rol ARG+3
        rol ARG+2
        rol
        jmp .bit
.byte:  ldy FAC_GUARD
        inx
        cpx #5
        beq .last
        sty FAC,x
        ldy #1
        sty FAC_GUARD
        bne .double             ; always
.last:  tya
        and #$C0
        sta FAC_GUARD
        dec FAC_EXPONENT
        lda ARG_EXPONENT
        sbc FAC_EXPONENT        ; the carry is set
        tay
        eor #$81
        bne .signed
        sta FAC_SIGN            ; Applesoft loses the sign when the exponent comes to 1
.signed:
        tya
        skip1
.exponent:
        clc
        jmp set_biased_exponent

#piece
; ---- divide_by_constant
; FAC = FAC, rounded, / a constant.
; In:    A the low byte of the constant's address
; Uses:  all
divide_by_constant:
        tay
        jsr round_to_arg
        tya
        jsr load_constant
        jmp divide_arg
