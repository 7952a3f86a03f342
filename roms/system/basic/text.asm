; Reading the program text.

; ---- expect_close, expect_open
; As `expect`, for a parenthesis.
; Uses:  A, Y
expect_close:
    lda #")"
    skip2
expect_open:
    lda #"("
    jmp expect

#piece
; ---- expect_close_entry (CHKCLS, $DEB8), expect_open_entry (CHKOPN, $DEBB)
; As expect_close and expect_open, for machine code.
; Uses:  A, Y
#entry $DEB8 CHKCLS
expect_close_entry:
    jmp expect_close
#entry $DEBB CHKOPN
expect_open_entry:
    jmp expect_open

; ---- expect_comma (CHKCOM, $DEBE), expect (SYNCHR, $DEC0)
; Steps over a comma, or another byte, which must come next.
; In:    A the byte, at expect
; Out:   as CHRGET
; Uses:  A, Y
#entry $DEBE CHKCOM
expect_comma:
    lda #COMMA
#entry $DEC0 SYNCHR
expect:
    ldy #0
    eor (TEXT_POINTER),y
    bne syntax_error
    jmp CHRGET

; ---- syntax_error ($DEC9)
; Raises SYNTAX.
; Out:   never returns
#entry $DEC9
syntax_error:
    ldx #ERROR_SYNTAX
    jmp raise_error

#piece
; ---- skip_statement (DATA, $D995), skip_line
; Moves the text pointer to the colon or 0 that ends the statement, or to the line's 0.
; Uses:  A, Y
#entry $D995 DATA
skip_statement:
    ldy #$FF
.outside_quotes:
    iny
    lda (TEXT_POINTER),y
    beq advance_text
    cmp #":"
    beq advance_text
    cmp #QUOTE
    bne .outside_quotes
.inside_quotes:
    iny
    lda (TEXT_POINTER),y
    beq advance_text
    cmp #QUOTE
    bne .inside_quotes
    beq .outside_quotes         ; always

skip_line:
    ldy #$FF
.scan:
    iny
    lda (TEXT_POINTER),y
    bne .scan
    ; falls through

; ---- advance_text
; Moves the text pointer on.
; In:    Y the distance; or A, at .by_a
; Uses:  A, TEXT_POINTER
advance_text:
    tya
.by_a:
    clc
    adc TEXT_POINTER
    sta TEXT_POINTER
    bcs .next_page
    rts
.next_page:
    inc TEXT_POINTER + 1
    rts

#piece
; ---- pass_line_header
; Moves the text pointer from a line's 0 to just before the text of the next.
; In:    Y = 2
; Out:   Y:X that line's number
; Uses:  A, X, Y
pass_line_header:
    iny
    lda (TEXT_POINTER),y
    tax
    iny
    lda (TEXT_POINTER),y
    tay
    lda #4
    jmp advance_text.by_a

#piece
; ---- read_line_number (LINGET, $DA0C)
; Reads the digits at the text pointer. No digit means 0, and over 63999 is a syntax error.
; Out:   LINE_NUMBER; A and the flags as CHRGOT, at the first other byte
; Uses:  A, X, Y
#entry $DA0C LINGET
read_line_number:
    jsr CHRGOT
    ldx #0
    ldy #0
.keep:
    stx LINE_NUMBER
    sty LINE_NUMBER + 1
    bcs .done
    cpy #>6400
    bcs .too_big
    and #$0F                    ; 10n + d is summed in Y:X as d + 2n + 8n
    tax
    ldy #0
    jsr .double_and_add
    asl LINE_NUMBER
    rol LINE_NUMBER + 1
    jsr .double_and_add
    jsr CHRGET
    jmp .keep
.double_and_add:
    asl LINE_NUMBER
    rol LINE_NUMBER + 1
    txa
    adc LINE_NUMBER
    tax
    tya
    adc LINE_NUMBER + 1
    tay
.done:
    rts
.too_big:
    jmp syntax_error

#piece
; ---- find_line (FNDLIN, $D61A), find_line_from
; Finds the first line numbered LINE_NUMBER or higher.
; In:    X:A the line to begin at, at find_line_from
; Out:   LINE_POINTER, at the final link if there is none; carry set if the number is equal
; Uses:  A, X, Y
#entry $D61A FNDLIN
find_line:
    ldx PROGRAM_START + 1
    lda PROGRAM_START
find_line_from:
    stx LINE_POINTER + 1
    sta LINE_POINTER
    ldy #1
    lda (LINE_POINTER),y
    beq .other
    tax
    iny
    lda (LINE_POINTER),y
    cmp LINE_NUMBER
    iny
    lda (LINE_POINTER),y
    sbc LINE_NUMBER + 1
    bcs .reached
    ldy #0
    lda (LINE_POINTER),y
    bcc find_line_from          ; always
.reached:
    bne .other
    dey
    lda (LINE_POINTER),y
    eor LINE_NUMBER
    beq .done
.other:
    clc
.done:
    rts
