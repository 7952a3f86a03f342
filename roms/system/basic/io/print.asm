; PRINT.

; ---- statement_print
; PRINT. A new line follows unless the last item is a separator, TAB( or SPC(.
; In:    A and the flags as CHRGET leaves them
; Uses:  A, X, Y, CURSOR_COLUMN
statement_print:
    beq .new_line
.item:
    cmp #SEMICOLON
    beq .separated
    cmp #COMMA
    beq .comma
    cmp #TOKEN_TAB
    beq .spaces
    cmp #TOKEN_SPC
    beq .spaces
    jsr evaluate
    jsr print_value
    jsr CHRGOT
    bne .item
.new_line:
    jmp print_new_line
.spaces:
    jsr print_spaces
    beq .separated              ; always
.comma:
    lda CURSOR_COLUMN
    cmp #24
    bcc .next_zone
    jsr print_new_line
    jmp .separated
.next_zone:
    ora #15
    sta CURSOR_COLUMN
    inc CURSOR_COLUMN
.separated:
    jsr CHRGET
    bne .item
    rts

#piece
; ---- print_value
; Prints the last value, of either type.
; Uses:  A, X, Y
print_value:
    bit VALUE_TYPE
    bmi .string
    jmp print_fac
.string:
    jmp print_string

#piece
; ---- print_spaces
; TAB( or SPC(, up to the closing parenthesis.
; In:    A the token
; Out:   Z set
; Uses:  A, X, Y
print_spaces:
    pha
    jsr evaluate_next_byte
    cmp #")"
    bne .unclosed
    pla
    cmp #TOKEN_SPC
    beq .count
    dex                         ; TAB counts from 1, so 0 is the 256th column
    txa
    sec
    sbc CURSOR_COLUMN
    tax
    bcs .count
    ldx #0
    rts
.space:
    jsr print_space
    dex
.count:
    txa
    bne .space
    rts
.unclosed:
    jmp syntax_error
