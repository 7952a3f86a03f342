; ONERR and RESUME.

; ---- trap_if_armed
; Returns, with everything kept but the flags, unless ONERR is active. If it is, notes the
; failed statement for RESUME and runs the handler.
; In:    X the code
trap_if_armed:
    bit ERROR_TRAP
    bmi .armed
    rts
.armed:
    stx ERROR_CODE
    ldx #1
.note:
    lda CURRENT_LINE,x
    sta ERROR_LINE,x
    lda STATEMENT_TEXT,x
    sta ERROR_TEXT,x
    lda HANDLER_TEXT,x
    sta TEXT_POINTER,x
    dex
    bpl .note
    jsr drop_temporaries
    ; In Applesoft a failed statement leaves litter on the stack, which hides the open loops
    ; and subroutines until the handler reloads S from ERROR_STACK. One byte does the same.
    pla
    pla
    tsx
    cpx STATEMENT_STACK         ; the carry is set if the error came between statements
    ldx STATEMENT_STACK
    stx ERROR_STACK
    txs
    bcs .handler
    lda #0                      ; any byte but a frame's token
    pha
.handler:
    jsr read_line_number
    jsr find_line
    jsr go_to_found_line
    jmp next_statement

#piece
; ---- statement_onerr
; ONERR GOTO line. The number is read only when an error comes.
statement_onerr:
    lda #TOKEN_GOTO
    jsr expect
    sec
    ror ERROR_TRAP
    ldx TEXT_POINTER
    ldy TEXT_POINTER + 1
    stx HANDLER_TEXT
    sty HANDLER_TEXT + 1
    jmp skip_line

#piece
; ---- statement_resume, repair_stack ($F328)
; RESUME repeats the failed statement. Its tail is the well-known CALL -3288, by which a
; handler that does not resume gets the loops and subroutines back.
statement_resume:
    ldx #1
.restore:
    lda ERROR_LINE,x
    sta CURRENT_LINE,x
    lda ERROR_TEXT,x
    sta TEXT_POINTER,x
    dex
    bpl .restore
#entry $F328
repair_stack:
    ldx ERROR_STACK
    jmp run_on_with_stack
