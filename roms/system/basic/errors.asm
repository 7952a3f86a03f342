; Error messages.

; An error's code is the offset of its message.
ERROR_NEXT_WITHOUT_FOR     = 0
ERROR_SYNTAX               = 16
ERROR_RETURN_WITHOUT_GOSUB = 22
ERROR_OUT_OF_DATA          = 42
ERROR_ILLEGAL_QUANTITY     = 53
ERROR_OVERFLOW             = 69
ERROR_OUT_OF_MEMORY        = 77
ERROR_UNDEFINED_STATEMENT  = 90
ERROR_BAD_SUBSCRIPT        = 107
ERROR_REDIMENSIONED_ARRAY  = 120
ERROR_DIVISION_BY_ZERO     = 133
ERROR_ILLEGAL_DIRECT       = 149
ERROR_TYPE_MISMATCH        = 163
ERROR_STRING_TOO_LONG      = 176
ERROR_FORMULA_TOO_COMPLEX  = 191
ERROR_CANT_CONTINUE        = 210
ERROR_UNDEFINED_FUNCTION   = 224
; These two have no message: only ONERR sees them.
ERROR_BAD_REPLY            = 254
ERROR_CONTROL_C            = 255

; ---- error_messages
; In the order of the codes above.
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
; ---- remarks
; The other things that the interpreter says.
remarks:
.error:
    spell " ERROR\x07"
.break:
    spell "\rBREAK\x07"
.in:
    spell " IN "
.reenter:
    spell "?REENTER\r"
.extra:
    spell "?EXTRA IGNORED\r"

#piece
; ---- out_of_memory (MEMERR, $D410), raise_error (ERROR, $D412)
; Goes to the ONERR handler, or reports the error, drops all loops and subroutines, and prompts.
; In:    X the code, at raise_error
; Out:   never returns
#entry $D410 MEMERR
out_of_memory:
    ldx #ERROR_OUT_OF_MEMORY
#entry $D412 ERROR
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
; Out:   never returns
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
