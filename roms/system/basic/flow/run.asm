; The statement loop, worked through.
;
; The interpreter's program counter is the text pointer. A program is a chain of lines, and the 0
; that ends one comes just before the next one's header:
;
;     ... 0 | link  link | number  number | statement : statement | 0 | link ...
;         ^                                           ^             ^
;
; Invariant, at next_statement: the text pointer is at one of the marked bytes, a 0 or a colon, and
; the stack holds only the frames of open loops and subroutines.
;
; Each statement's routine reads its own arguments, and returns with the text pointer at its end.
; If it stops short, the loop finds neither mark and raises SYNTAX, so no routine need check for
; trailing text. To jump, a routine just moves the text pointer to another mark. The links serve
; only to search for lines, and, with a high byte of 0, to say that the program is over.
;
; A direct command runs in the same loop, from the input buffer, with $FF as the high byte of its
; line's number.

; ---- next_statement (NEWSTT, $D7D2), next_statement_unchecked ($D7D8)
; Runs on from the text pointer, which is at a colon or at a line's 0. next_statement_unchecked
; does so without noting S or testing for Ctrl-C.
; Out:   never returns
; Uses:  STATEMENT_STACK, STATEMENT_TEXT
#entry $D7D2 NEWSTT
next_statement:
    tsx                         ; whatever a statement pushes, the frames can be found
    stx STATEMENT_STACK         ; again from here
    jsr poll_between_statements
#entry $D7D8
next_statement_unchecked:
    ldx CURRENT_LINE + 1
    inx                         ; 0 in a direct command,
    beq .noted                  ; which must not spoil the place for CONT
    lda TEXT_POINTER            ; RESUME and ?REENTER come back to this mark
    sta STATEMENT_TEXT
    lda TEXT_POINTER + 1
    sta STATEMENT_TEXT + 1
.noted:
    ldy #0
    lda (TEXT_POINTER),y        ; which mark is it?
    bne .same_line
    jsr enter_line              ; a 0: step over the next line's header
.begin:
    bit TRACING
    bpl run_statement
    ldx CURRENT_LINE + 1        ; a direct command has no number to trace
    inx
    beq run_statement
    bne trace_statement         ; always
.same_line:
    cmp #":"
    beq .begin
    jmp syntax_error            ; the last statement left text unread

#piece
; ---- trace_statement, run_statement, run_from_first_byte ($D820)
; Runs the statement after the text pointer, with or without its line's number first. Every
; statement passes $D820, where debuggers stop. BASIC.SYSTEM takes over at the "#", which it
; knows by the return address $D812, and comes back at $D820. $D823 leads on to next_statement.
; In:    A and the flags as CHRGET leaves them at the statement's first byte, at $D820
; Out:   never returns
trace_statement:
    lda #"#"
#at $D810
    jsr print_text_character
    lda CURRENT_LINE + 1
    ldx CURRENT_LINE
    jsr print_unsigned_word
    jsr print_space
run_statement:
    jsr CHRGET                  ; step over the mark, and fetch the first byte
#entry $D820
run_from_first_byte:
    jsr execute_statement
#entry $D823
    jmp next_statement          ; the invariant holds again

#piece
; ---- enter_line
; Steps from a line's 0 over the next line's header, or ends the program if there is none.
; Out:   CURRENT_LINE
; Uses:  A, X, Y, STATEMENT_TEXT
enter_line:
    ldy #2
    lda (TEXT_POINTER),y        ; the link's high byte
    beq .no_more
    lda TEXT_POINTER            ; next_statement has not noted it if a command led here
    sta STATEMENT_TEXT
    lda TEXT_POINTER + 1
    sta STATEMENT_TEXT + 1
    jsr pass_line_header        ; the header's last byte now stands in for a mark
    stx CURRENT_LINE
    sty CURRENT_LINE + 1
    rts
.no_more:
    jmp leave_program

#piece
; ---- execute_statement
; Runs one statement, and returns with the text pointer at its end.
; In:    A its first byte, which is at the text pointer; Z set if it is empty
; Uses:  A, X, Y, and whatever the statement does
execute_statement:
    beq .empty
    asl                         ; a token's bit 7 goes to the carry; the rest indexes words
    bcc .assignment             ; no token: LET may be left out
    bmi .misplaced              ; tokens from $C0 on begin no statement
    tax
    lda statement_routines + 1,x ; push the routine's address, as a JSR would,
    pha
    lda statement_routines,x
    pha
    jmp CHRGET                  ; so that CHRGET's RTS enters it with the next byte
.assignment:
    jmp statement_let
.misplaced:
    jmp syntax_error
.empty:
    rts

#piece
; ---- execute_statement_entry ($D828)
; As execute_statement, for machine code. A GOSUB comes back to the caller at its RETURN.
; In:    A and the flags as CHRGET leaves them at the statement's first byte
; Uses:  A, X, Y
#entry $D828
execute_statement_entry:
    jmp execute_statement

#piece
; ---- run_on, run_on_with_stack
; Leaves the statement for the main loop, with S from STATEMENT_STACK.
; In:    X the value for S instead, at run_on_with_stack
; Out:   never returns
run_on:
    ldx STATEMENT_STACK
run_on_with_stack:
    txs
    jmp next_statement
