; LIST.

; ---- statement_list ($D6A5)
; LIST, LIST n, or a range with a dash or a comma and either end left out.
; Uses:  A, X, Y, LINE_NUMBER
#entry $D6A5
statement_list:
    jsr read_line_number
    jsr find_line
    jsr CHRGOT
    cmp #TOKEN_MINUS
    beq .last
    cmp #COMMA
    bne .bounded
.last:
    jsr CHRGET
    jsr read_line_number
.bounded:
    jsr CHRGOT
    bne .done                   ; the main loop calls what follows a syntax error
    lda LINE_NUMBER
    ora LINE_NUMBER + 1
    bne .line
    dec LINE_NUMBER + 1         ; no last line, or 0: list to the end
    dec LINE_NUMBER
.line:
    ldy #1
    lda (LINE_POINTER),y
    beq .end
    jsr check_control_c
    jsr print_new_line
    iny
    lda (LINE_POINTER),y
    tax
    lda LINE_NUMBER
    cmp (LINE_POINTER),y
    iny
    lda LINE_NUMBER + 1
    sbc (LINE_POINTER),y
    bcc .end
    jsr list_line
    jmp .line
.end:
    jsr print_new_line
.done:
    rts

#piece
; ---- list_line
; Lists the line at LINE_POINTER and moves that to the next.
; In:    X the low byte of its number; Y = 3
; Uses:  A, X, Y, CURSOR_COLUMN, LIST_INDEX
list_line:
    sty LIST_INDEX
    lda (LINE_POINTER),y
    jsr print_unsigned_word
.space:
    lda #" "
.character:
    jsr print_text_character
    lda CURSOR_COLUMN
    cmp #33
    bcc .next
    jsr print_new_line
    lda #5
    sta CURSOR_COLUMN
.next:
    inc LIST_INDEX
    ldy LIST_INDEX
    lda (LINE_POINTER),y
    beq .end
    bpl .character
    jsr list_keyword
    bpl .space                  ; always
.end:
    tay
    lda (LINE_POINTER),y
    tax
    iny
    lda (LINE_POINTER),y
    stx LINE_POINTER
    sta LINE_POINTER + 1
    rts

#piece
; ---- list_keyword
; Prints a space and a keyword.
; In:    A its token
; Out:   N clear
; Uses:  A, X, Y
list_keyword:
    tax
    jsr print_space
    jsr first_keyword
.find:
    cpx KEYWORD_TOKEN
    beq .letter
    jsr next_keyword
    bne .find                   ; a byte that is no token shows as nothing
.letter:
    lda (KEYWORD_POINTER),y
    iny
    jsr print_spelt
    bmi .letter
    rts
