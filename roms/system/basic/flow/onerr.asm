; ONERR and RESUME.
;
; In Applesoft a failed statement leaves litter on the stack, which hides the open loops and
; subroutines until the handler reloads S from ERROR_STACK. Here one byte, a mark, does the same.
; The next error replaces ERROR_STACK, so what the mark hides is then lost for good, and is
; dropped. The stack holds one mark at most, however many errors are trapped.
ERROR_MARK = 1 ; no frame begins with it, and neither does the stack's base

; ---- trap_if_armed
; Returns, with everything kept but the flags, unless ONERR is active. If it is, notes the
; failed statement for RESUME and runs the handler.
; In:    X the code
; Uses:  nothing if it returns; else ERROR_CODE, ERROR_LINE, ERROR_STACK, ERROR_TEXT,
;        STATEMENT_STACK, TEXT_POINTER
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
    pla
    pla
    tsx
    cpx STATEMENT_STACK         ; the carry is set if the error came between statements
    php
    jsr drop_hidden_frames
    plp
    stx STATEMENT_STACK
    stx ERROR_STACK
    txs
    bcs .handler
    lda #ERROR_MARK
    pha
.handler:
    jsr read_line_number
    jsr find_line
    jsr go_to_found_line
    jmp next_statement

#piece
; ---- drop_hidden_frames
; Moves the frames in sight back over an earlier error's mark and the frames that it hides.
; Out:   X the value of S with just those frames on the stack
; Uses:  A, X, Y
drop_hidden_frames:
    ldx STATEMENT_STACK
    jsr pass_frames
    cmp #ERROR_MARK
    bne .none
    txa
    pha
    inx
    jsr pass_frames
    pla
    tay                         ; Y is at the last byte in sight, and X at the last hidden
.byte:
    cpy STATEMENT_STACK
    beq .done
    lda STACK,y
    sta STACK,x
    dex
    dey
    bne .byte                   ; always
.none:
    ldx STATEMENT_STACK
.done:
    rts

#piece
; ---- pass_frames
; Looks back along the stack for the first byte that begins no frame.
; In:    X a value of S
; Out:   A that byte; X the value of S with it on top
; Uses:  A, X, Y
pass_frames:
    lda STACK + FRAME_TOKEN,x
    ldy #FOR_FRAME
    cmp #TOKEN_FOR
    beq .byte
    ldy #GOSUB_FRAME
    cmp #TOKEN_GOSUB
    beq .byte
    rts
.byte:
    inx
    dey
    bne .byte
    beq pass_frames             ; always

#piece
; ---- statement_onerr
; ONERR GOTO line. The number is read only when an error comes.
; Uses:  A, X, Y, ERROR_TRAP, HANDLER_TEXT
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
; Out:   never returns
; Uses:  CURRENT_LINE, TEXT_POINTER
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
