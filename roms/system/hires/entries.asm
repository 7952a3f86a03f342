; Customary addresses of hi-res graphics that only machine code calls.
;
; Callers save and restore the pen as PEN_ROW_ADDRESS, PEN_MASK and Y, and count in X. So the two
; moves go by those, and bring the pen's other cells along.

; ---- move_pen_right ($F48A)
; Moves the pen one dot right, wrapping at the edge.
; In:    Y the pen's byte in its row
; Out:   Y the same, afterwards
; Uses:  A, Y, PEN_BIT, PEN_MASK
; Keeps: X
#entry $F48A
move_pen_right:
    lda PEN_MASK
    asl
    bmi .next_byte
    ora #$80
    sta PEN_MASK
    inc PEN_BIT
    rts
.next_byte:
    txa
    pha
    jsr find_colour_flip
    lda #6                      ; even, so it also means rightwards
    sta PEN_BIT
    jsr step_across
    pla
    tax
    rts

#piece
; ---- move_pen_down ($F504)
; Moves the pen one row down, wrapping at the edge.
; Uses:  A, PEN_ROW, PEN_ROW_ADDRESS
#entry $F504
move_pen_down:
    lda #%11100                 ; the row within its group of eight
    and PEN_ROW_ADDRESS + 1
    cmp #%11100
    bcs .next_group
    lda #%100
    adc PEN_ROW_ADDRESS + 1
    sta PEN_ROW_ADDRESS + 1
    inc PEN_ROW
    rts
.next_group:
    jmp move_pen_to_next_group

#piece
; ---- move_pen_to_next_group
; The rest of move_pen_down. It finds row TTGGG111 from the address, undoing locate_row.
; Uses:  A, PEN_ROW
; Keeps: X
move_pen_to_next_group:
    txa
    pha
    lda PEN_ROW_ADDRESS
    asl                         ; the carry is the lowest G
    and #%1100_0000             ; 80 * TT has TT in these bits
    ora #%111
    sta PEN_ROW
    lda PEN_ROW_ADDRESS + 1
    and #%11
    rol
    asl
    asl
    asl
    ora PEN_ROW
    sta PEN_ROW                 ; odd, so it also means downwards
    jsr step_vertically
    pla
    tax
    rts

#piece
; ---- relative_line_entry (HLINRL, $F530)
; As hires_line_by.
; In:    X:A the dots across; Y the rows down
; Uses:  A, X, Y
#entry $F530 HLINRL
relative_line_entry:
    jmp hires_line_by

#piece
; ---- hires_line_by
; Draws a line from the pen, as if that were at 0,0.
; In:    X:A the dots across; Y the rows down
; Uses:  A, X, Y, HIRES_COLUMN, HIRES_ROW, LINE_HEIGHT
hires_line_by:
    sty LINE_HEIGHT
    ldy #0
    sty HIRES_ROW
    sty HIRES_COLUMN + 1
    sty HIRES_COLUMN
    ldy LINE_HEIGHT
    jmp hires_line

#piece
; ---- set_colour_entry ($F6EC)
; As hires_set_colour.
; In:    X the colour
; Uses:  A
#entry $F6EC
set_colour_entry:
    jmp hires_set_colour

#piece
; ---- second_colour_entry ($F6F0)
; As hires_set_colour too.
; In:    X the colour
; Uses:  A
#entry $F6F0
second_colour_entry:
    jmp hires_set_colour
