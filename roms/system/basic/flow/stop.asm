; Ctrl-C, STOP, END and CONT.

; ---- check_control_c (ISCNTC, $D858)
; Returns unless Ctrl-C has been pressed.
; Uses:  A
#entry $D858 ISCNTC
check_control_c:
    lda #KEY_CONTROL_C
    cmp KEYBOARD
    beq control_c
    rts

; ---- control_c, trap_or_break ($D865)
; Goes to the ONERR handler, or stops with BREAK. Disk systems raise their errors here.
; In:    X the code, at trap_or_break
; Out:   never returns
control_c:
    ldx #ERROR_CONTROL_C
    bit KEYBOARD_STROBE
#entry $D865
trap_or_break:
    jsr trap_if_armed
.break:
    jsr note_stop
    ldx STATEMENT_STACK
    txs
    ldx #remarks.break - remarks
    jmp report_and_prompt

; ---- statement_stop
; STOP.
; In:    Z set at the statement's end
; Uses:  nothing
statement_stop:
    beq trap_or_break.break
    rts                         ; the main loop calls what follows a syntax error

#piece
; ---- poll_between_statements
; As check_control_c, but RESUME or CONT will go on with the statement to come.
; Uses:  A
poll_between_statements:
    lda #KEY_CONTROL_C
    cmp KEYBOARD
    beq .pressed
    rts
.pressed:
    jsr note_stop
    jmp control_c

#piece
; ---- statement_end, leave_program
; END. It prompts, with the loops and subroutines left open.
; In:    Z set at the statement's end, at statement_end
; Uses:  nothing
statement_end:
    bne note_stop.done
    jsr note_stop
leave_program:
    ldx STATEMENT_STACK
    txs
    jmp prompt

; ---- note_stop
; Notes where CONT is to go on. A direct command leaves that as it was.
; Uses:  A, X, STATEMENT_TEXT, STOPPED_LINE
note_stop:
    ldx CURRENT_LINE + 1
    inx
    beq .done
    ldx #1
.half:
    lda TEXT_POINTER,x
    sta STATEMENT_TEXT,x
    lda CURRENT_LINE,x
    sta STOPPED_LINE,x
    dex
    bpl .half
.done:
    rts

#piece
; ---- statement_cont
; CONT: goes back to where note_stop was last called.
; In:    Z set at the statement's end
; Uses:  A, X, CURRENT_LINE, TEXT_POINTER
statement_cont:
    bne .done
    lda STATEMENT_TEXT + 1
    beq .forbidden
    ldx #1
.half:
    lda STATEMENT_TEXT,x
    sta TEXT_POINTER,x
    lda STOPPED_LINE,x
    sta CURRENT_LINE,x
    dex
    bpl .half
.done:
    rts
.forbidden:
    ldx #ERROR_CANT_CONTINUE
    jmp raise_error
