; Errors, and ONERR.

; An error's code is the offset of its message.
ERROR_NEXT_WITHOUT_FOR     = 0
ERROR_SYNTAX               = 16
ERROR_RETURN_WITHOUT_GOSUB = 22
ERROR_OUT_OF_DATA          = 42
ERROR_OUT_OF_MEMORY        = 77
ERROR_UNDEFINED_STATEMENT  = 90
ERROR_BAD_SUBSCRIPT        = 107
ERROR_REDIMENSIONED_ARRAY  = 120
ERROR_ILLEGAL_DIRECT       = 149
ERROR_TYPE_MISMATCH        = 163
ERROR_STRING_TOO_LONG      = 176
ERROR_FORMULA_TOO_COMPLEX  = 191
ERROR_CANT_CONTINUE        = 210
ERROR_UNDEFINED_FUNCTION   = 224
; These two have no message: only ONERR sees them.
ERROR_BAD_REPLY            = 254
ERROR_CONTROL_C            = 255

error_messages:
    spell "NEXT WITHOUT FOR"
    spell "SYNTAX"
    spell "RETURN WITHOUT GOSUB"
    spell "OUT OF DATA"
    spell "ILLEGAL QUANTITY"
    spell "OVERFLOW"
    spell "OUT OF MEMORY"
    spell "UNDEF'D STATEMENT"
    spell "BAD SUBSCRIPT"
    spell "REDIM'D ARRAY"
    spell "DIVISION BY ZERO"
    spell "ILLEGAL DIRECT"
    spell "TYPE MISMATCH"
    spell "STRING TOO LONG"
    spell "FORMULA TOO COMPLEX"
    spell "CAN'T CONTINUE"
    spell "UNDEF'D FUNCTION"

#piece
; ---- print_remark
; Prints one of the remarks below.
; In:    X its offset
; Uses:  A, X
print_remark:
    lda remarks,x
    inx
    jsr print_spelt
    bmi print_remark
    rts

#piece
remarks:
.error:   spell " ERROR\x07"
.break:   spell "\rBREAK\x07"
.in:      spell " IN "
.reenter: spell "?REENTER\r"
.extra:   spell "?EXTRA IGNORED\r"

#piece
; ---- out_of_memory (MEMERR, $D410), raise_error (ERROR, $D412)
; Goes to the ONERR handler, or reports the error, drops all loops and subroutines, and prompts.
; In:    X the code, at raise_error
out_of_memory:
    ldx #ERROR_OUT_OF_MEMORY
#at $D412
raise_error:
    jsr trap_if_armed
    jsr print_new_line
    jsr print_question_mark
.letter:
    lda error_messages,x
    inx
    jsr print_spelt
    bmi .letter
    jsr reset_stack
    ldx #remarks.error - remarks
    jmp report_and_prompt

#piece
; ---- report_and_prompt
; Prints a remark and, in a program, the line's number; then prompts.
; In:    X the remark
report_and_prompt:
    jsr print_remark
    ldx CURRENT_LINE + 1
    inx
    beq .direct
    ldx #remarks.in - remarks
    jsr print_remark
    jsr print_current_line
.direct:
    jmp prompt

#piece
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
#at $F328
repair_stack:
    ldx ERROR_STACK
    jmp run_on_with_stack

#piece
; ---- require_program
; Raises ILLEGAL DIRECT in a direct command.
; Uses:  X
require_program:
    ldx CURRENT_LINE + 1
    inx
    beq .direct
    rts
.direct:
    ldx #ERROR_ILLEGAL_DIRECT
    jmp raise_error
