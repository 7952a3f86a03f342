; GOTO, IF and ON.

; ---- statement_goto (GOTO, $D93E), go_to_found_line
; Puts the text pointer just before the line named. A line in a later block of 256 numbers
; is sought from here on, and any other from the start.
; In:    as find_line leaves them, at go_to_found_line
; Uses:  A, X, Y
#entry $D93E
statement_goto:
    jsr read_line_number
    lda PROGRAM_START
    ldx PROGRAM_START + 1
    ldy CURRENT_LINE + 1
    cpy LINE_NUMBER + 1
    bcs .search
    jsr skip_line
    ldy #1
    jsr advance_text
    ldx TEXT_POINTER + 1
.search:
    jsr find_line_from
go_to_found_line:
    ldx LINE_POINTER + 1
    ldy LINE_POINTER
    bcs go_before
    ldx #ERROR_UNDEFINED_STATEMENT
    jmp raise_error

; ---- rewind_text, go_before
; Puts the text pointer one byte before the program, or before another line.
; In:    X:Y the line, at go_before
; Uses:  X, Y, TEXT_POINTER
rewind_text:
    ldx PROGRAM_START + 1
    ldy PROGRAM_START
go_before:
    jsr step_back
    sty TEXT_POINTER
    stx TEXT_POINTER + 1
    rts

#piece
; ---- step_back
; Takes 1 from an address.
; In:    X:Y
; Out:   X:Y
; Uses:  X, Y
step_back:
    dey
    cpy #$FF
    bne .done
    dex
.done:
    rts

#piece
; ---- statement_if
; IF condition, then GOTO line, THEN line or THEN statements. A string is true unless empty.
; Uses:  A, X, Y, FAC
statement_if:
    jsr evaluate
    bit VALUE_TYPE
    bpl .judged
    jsr release_string
    sta FAC_EXPONENT
.judged:
    jsr CHRGOT
    cmp #TOKEN_GOTO
    beq .consequence
    lda #TOKEN_THEN
    jsr expect
.consequence:
    lda FAC_EXPONENT
    beq .untrue
    jsr CHRGOT
    bcc .line
    jmp execute_statement
.line:
    jmp statement_goto
.untrue:
    jmp skip_line

#piece
; ---- statement_on
; ON n GOTO or GOSUB lines. The GOTO or GOSUB is run as if it stood just before the nth.
; Uses:  A, X, Y, SCRATCH, SCRATCH_2
statement_on:
    jsr evaluate_byte
    stx SCRATCH
    sta SCRATCH_2
    cmp #TOKEN_GOTO
    beq .choice
    cmp #TOKEN_GOSUB
    beq .choice
    jmp syntax_error
.pass_over:
    jsr CHRGET
    jsr read_line_number
    cmp #COMMA
    bne .none
.choice:
    dec SCRATCH
    bne .pass_over
    lda SCRATCH_2
    jmp execute_statement
.none:
    rts
