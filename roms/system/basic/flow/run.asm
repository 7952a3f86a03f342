; The main loop.

; ---- next_statement (NEWSTT, $D7D2)
; Runs on from the text pointer, which is at a colon or at a line's 0.
#entry $D7D2 NEWSTT
next_statement:
    tsx
    stx STATEMENT_STACK
    ldx CURRENT_LINE + 1
    inx
    beq .noted
    lda TEXT_POINTER
    sta STATEMENT_TEXT
    lda TEXT_POINTER + 1
    sta STATEMENT_TEXT + 1
.noted:
    jsr check_control_c
    ldy #0
    lda (TEXT_POINTER),y
    bne .same_line
    jsr enter_line
.begin:
    bit TRACING
    bpl run_statement
    ldx CURRENT_LINE + 1
    inx
    beq run_statement
    bne trace_statement         ; always
.same_line:
    cmp #":"
    beq .begin
    jmp syntax_error

#piece
; ---- trace_statement, run_statement, run_from_first_byte ($D820)
; Runs the statement after the text pointer, with or without its line's number first. Every
; statement passes $D820, where debuggers stop. BASIC.SYSTEM takes over at the "#", which it
; knows by the return address $D812, and comes back at $D820 with the first byte in A.
trace_statement:
    lda #"#"
#at $D810
    jsr print_text_character
    lda CURRENT_LINE + 1
    ldx CURRENT_LINE
    jsr print_unsigned_word
    jsr print_space
run_statement:
    jsr CHRGET
#entry $D820
run_from_first_byte:
    jsr execute_statement
#entry $D823
    jmp next_statement

#piece
; ---- enter_line
; Steps from a line's 0 over the next line's header, or ends the program if there is none.
; Uses:  A, X, Y
enter_line:
    ldy #2
    lda (TEXT_POINTER),y
    beq .no_more
    lda TEXT_POINTER            ; next_statement has not noted it if a command led here
    sta STATEMENT_TEXT
    lda TEXT_POINTER + 1
    sta STATEMENT_TEXT + 1
    jsr pass_line_header
    stx CURRENT_LINE
    sty CURRENT_LINE + 1
    rts
.no_more:
    jmp leave_program

#piece
; ---- execute_statement
; Runs one statement, and returns with the text pointer at its end.
; In:    A its first byte, which is at the text pointer; Z set if it is empty
execute_statement:
    beq .empty
    asl
    bcc .assignment
    bmi .misplaced              ; tokens from $C0 on begin no statement
    tax
    lda statement_routines + 1,x
    pha
    lda statement_routines,x
    pha
    jmp CHRGET
.assignment:
    jmp statement_let
.misplaced:
    jmp syntax_error
.empty:
    rts

#piece
; ---- run_on, run_on_with_stack
; Leaves the statement for the main loop, with S from STATEMENT_STACK or from X.
run_on:
    ldx STATEMENT_STACK
run_on_with_stack:
    txs
    jmp next_statement
