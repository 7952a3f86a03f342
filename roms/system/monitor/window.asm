; Clearing and scrolling the window.
;
; The loops walk the cursor's own row down the window, with its true value on the stack.

; ---- finish_scroll
; The end of scroll_window, with TEXT_ROW at the window's last row.
; Uses:  A, Y
finish_scroll:
    jsr clear_whole_row
    bcs clear_to_window_end.done ; always

; ---- fill_row_from_y
; Fills the cursor's row up to the window's right edge, and one place at least.
; In:    A the byte; Y the first column
; Out:   Y the window's width, unless it began beyond that; carry set
; Uses:  Y
fill_row_from_y:
    sta (TEXT_ROW),y
    iny
    cpy WINDOW_WIDTH
    bcc fill_row_from_y
    rts

; ---- clear_to_window_end (CLREOP, $FC42)
; Blanks everything from the cursor on.
; Uses:  A, Y
#entry $FC42 CLREOP
clear_to_window_end:
    lda CURSOR_ROW
    pha
    ldy CURSOR_COLUMN
.row:
    jsr point_at_cursor_row
    jsr clear_row_from_y
    ldy #0
    jsr count_row
    bcc .row
.done:
    pla
    jmp go_to_row

; ---- clear_window (HOME, $FC58)
; Blanks the window and goes to its top left.
; Uses:  A, Y, CURSOR_COLUMN, CURSOR_ROW
#entry $FC58 HOME
clear_window:
    ldy WINDOW_TOP
    sty CURSOR_ROW
    lda #0
    sta CURSOR_COLUMN
    beq clear_to_window_end     ; always

#piece
; ---- scroll_window (SCROLL, $FC70)
; Moves the window's text up a row and blanks the last. The cursor stays where it is.
; Out:   Y the window's width; SCROLL_ROW at its last row
; Uses:  A, Y
#entry $FC70 SCROLL
scroll_window:
    lda CURSOR_ROW
    pha
    lda WINDOW_TOP
    jsr go_to_row
.row:
    ldy TEXT_ROW + 1
    sty SCROLL_ROW + 1
    ldy TEXT_ROW
    sty SCROLL_ROW
    jsr count_row
    bcs finish_scroll
    jsr point_at_row
    ldy WINDOW_WIDTH
    dey
.column:
    lda (TEXT_ROW),y
    sta (SCROLL_ROW),y
    dey
    bpl .column
    jmp .row

; ---- clear_whole_row ($FC95)
; Blanks the cursor's row, within the window.
; Out:   as fill_row_from_y
; Uses:  A, Y
#entry $FC95
clear_whole_row:
    ldy #0
    beq clear_row_from_y        ; always

#piece
; ---- clear_to_row_end (CLREOL, $FC9C), clear_row_from_y (CLEOLZ, $FC9E)
; Blanks the cursor's row from the cursor on, or from another column.
; In:    Y the column, at clear_row_from_y
; Out:   as fill_row_from_y
; Uses:  A, Y
#entry $FC9C CLREOL
clear_to_row_end:
    ldy CURSOR_COLUMN
#entry $FC9E CLEOLZ
clear_row_from_y:
    lda #KEY_SPACE
    bne fill_row_from_y         ; always
