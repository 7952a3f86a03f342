; Assignment.

; ---- statement_let (LET, $DA46), assign_to_found
; variable = expression; or the same from the sign on, for the variable just found.
; Uses:  A, X, Y
#entry $DA46
statement_let:
    jsr find_variable
assign_to_found:
    jsr aim_at_found
    lda #TOKEN_EQUAL
    jsr expect
    jsr evaluate
    ; falls through

; ---- store_value
; Stores the last value at TARGET.
; Uses:  A, X, Y
store_value:
    lda VALUE_TYPE
    cmp TARGET_TYPE
    bne .mismatch
    tax
    bmi .string
    bit TARGET_NAME
    bmi .integer
    ldx TARGET
    ldy TARGET + 1
    jmp store_fac
.integer:
    jsr fac_to_integer_variable
    ldy #0
    sta (TARGET),y
    lda INTEGER_LOW
    iny
    sta (TARGET),y
    rts
.string:
    jmp store_string
.mismatch:
    jmp type_mismatch

#piece
; ---- aim_at_found
; Makes the variable just found the target. Assignments never nest, so cells will do.
; In:    Y:A its value's address
; Uses:  A, TARGET, TARGET_NAME, TARGET_TYPE
aim_at_found:
    sta TARGET
    sty TARGET + 1
    lda VALUE_TYPE
    sta TARGET_TYPE
    lda VARIABLE_NAME
    sta TARGET_NAME
    rts

#piece
; ---- store_string
; Gives the string to the variable at TARGET. Each string in the string space has one owner,
; so another variable's is copied; text in the program is shared.
; Uses:  A, X, Y, TEMPORARIES_END
store_string:
    lda DESCRIPTOR + 1
    beq .take_temporary
    jsr locate_string
    cpx STRINGS_START
    tya
    sbc STRINGS_START + 1
    bcc .take
    jsr duplicate_string
.take_temporary:
    lda DESCRIPTOR
    sta TEMPORARIES_END
.take:
    ldy #2
.byte:
    lda (DESCRIPTOR),y
    sta (TARGET),y
    dey
    bpl .byte
    rts
