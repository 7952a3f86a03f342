; Ctrl-C, STOP, END and CONT.

; ---- check_control_c
; Returns unless Ctrl-C has been pressed.
; Uses:  A
check_control_c:
    lda KEYBOARD
    eor #KEY_CONTROL_C
    beq control_c
    rts

; ---- control_c, trap_or_break ($D865)
; Goes to the ONERR handler, or stops with BREAK. Disk systems raise their errors here.
; In:    X the code, at trap_or_break
control_c:
    bit KEYBOARD_STROBE
    ldx #ERROR_CONTROL_C
#at $D865
trap_or_break:
    jsr trap_if_armed
    lda #0
    ; falls through

; ---- statement_stop, statement_end
; Both leave the loops and subroutines open, and note where CONT is to go on.
statement_stop:
    sec
    bcs statement_end.stop      ; always
statement_end:
    clc
.stop:
    bne statement_cont.done     ; the main loop calls what follows a syntax error
    ldx CURRENT_LINE + 1
    inx
    beq leave_program
    ldx #1
.note:
    lda TEXT_POINTER,x
    sta STATEMENT_TEXT,x
    lda CURRENT_LINE,x
    sta STOPPED_LINE,x
    dex
    bpl .note
    ; falls through

; ---- leave_program
; In:    carry set to say BREAK
leave_program:
    ldx STATEMENT_STACK
    txs
    ldx #remarks.break - remarks
    bcc .quietly
    jmp report_and_prompt
.quietly:
    jmp prompt

; ---- statement_cont
statement_cont:
    bne .done
    ldx #ERROR_CANT_CONTINUE
    lda STATEMENT_TEXT + 1
    beq .error
    ldx #1
.restore:
    lda STATEMENT_TEXT,x
    sta TEXT_POINTER,x
    lda STOPPED_LINE,x
    sta CURRENT_LINE,x
    dex
    bpl .restore
.done:
    rts
.error:
    jmp raise_error
