; DEF FN and FN.
;
; A function is stored like a variable. Its five bytes are the address of its formula, the
; address of its parameter's value, and the formula's first byte, which nothing uses.

; ---- statement_def
; DEF FN name(parameter) = formula. The formula is only noted, and is read at each call.
; Uses:  A, X, Y
statement_def:
    lda #TOKEN_FN
    jsr expect
    jsr find_function
    jsr aim_at_found
    jsr require_program
    jsr expect_open
    jsr find_real_variable
    jsr expect_close
    lda #TOKEN_EQUAL
    jsr expect
    ldy #4
    sta (TARGET),y
    ldx #1
.half:
    dey
    lda VARIABLE_POINTER,x
    sta (TARGET),y
    dey
    dey
    lda TEXT_POINTER,x
    sta (TARGET),y
    ldy #3
    dex
    bpl .half
    jmp skip_statement

#piece
; ---- call_user_function
; Evaluates FN name(argument), from the name on. The parameter is an ordinary variable,
; whose value waits on the stack meanwhile.
; Uses:  A, X, Y, COPY_FROM, NUMBER_POINTER, TEXT_POINTER
call_user_function:
    jsr find_function
    pha
    tya
    pha
    jsr evaluate_in_parentheses
    jsr require_number
    pla
    sta COPY_FROM + 1
    pla
    sta COPY_FROM
    ldy #3
    lda (COPY_FROM),y
    beq .undefined
    sta NUMBER_POINTER + 1
    dey
    lda (COPY_FROM),y
    sta NUMBER_POINTER
    ldy #4
.save_value:
    lda (NUMBER_POINTER),y
    pha
    dey
    bpl .save_value
    ldy #1
.enter_formula:
    lda NUMBER_POINTER,y
    pha
    lda TEXT_POINTER,y
    pha
    lda (COPY_FROM),y
    sta TEXT_POINTER,y
    dey
    bpl .enter_formula
    jsr store_fac_at_pointer
    jsr evaluate_number
    jmp leave_user_function
.undefined:
    ldx #ERROR_UNDEFINED_FUNCTION
    jmp raise_error

#piece
; ---- leave_user_function
; The rest of call_user_function: takes back what that left on the stack.
; Uses:  A, Y, COPY_TO, TEXT_POINTER
leave_user_function:
    jsr CHRGOT
    bne .unfinished
    pla
    sta TEXT_POINTER
    pla
    sta COPY_TO
    pla
    sta TEXT_POINTER + 1
    pla
    sta COPY_TO + 1
    ldy #0
.restore_value:
    pla
    sta (COPY_TO),y
    iny
    cpy #5
    bne .restore_value
    rts
.unfinished:
    jmp syntax_error
