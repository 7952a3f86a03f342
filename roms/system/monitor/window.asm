; Clearing and scrolling the window. Everything here keeps X.
;
; The loops walk the cursor's own row down the window, with its true value on the stack.

; ---- fill_row_from_y
; Stores A from column Y to the window's right edge, and once at least.
fill_row_from_y:
    sta (TEXT_ROW),y
    iny
    cpy WINDOW_WIDTH
    bmi fill_row_from_y
    rts

; ---- clear_to_window_end (CLREOP, $FC42)
; Blanks everything from the cursor on.
; Uses:  A, Y, MONITOR_TEMP
#entry $FC42 CLREOP
clear_to_window_end:
    lda CURSOR_ROW
    pha
    ldy CURSOR_COLUMN
.row:
    jsr point_at_cursor_row
.pointed:
    jsr clear_row_from_y
    ldy #0
    jsr count_row
    bcc .row
    pla
    jmp go_to_row

; ---- clear_window (HOME, $FC58)
; Blanks the window and goes to its top left.
; Uses:  A, Y, MONITOR_TEMP
#entry $FC58 HOME
clear_window:
    ldy WINDOW_TOP
    sty CURSOR_ROW
    lda #0
    sta CURSOR_COLUMN
    beq clear_to_window_end ; always

; ---- scroll_window (SCROLL, $FC70)
; Moves the window's text up a row and blanks the last. The cursor stays where it is.
; Uses:  A, Y, SCROLL_ROW, MONITOR_TEMP
#piece
#entry $FC70 SCROLL
scroll_window:
    lda CURSOR_ROW
    pha
    lda WINDOW_TOP
    jsr go_to_row
.row:
    ldy TEXT_ROW+1
    sty SCROLL_ROW+1
    ldy TEXT_ROW
    sty SCROLL_ROW
    ldy #0
    jsr count_row
    bcs clear_to_window_end.pointed
    jsr point_at_row
    ldy WINDOW_WIDTH
    dey
.column:
    lda (TEXT_ROW),y
    sta (SCROLL_ROW),y
    dey
    bpl .column
    bmi .row                ; always

; ---- clear_to_row_end (CLREOL, $FC9C)
; Blanks the row from the cursor on; clear_row_from_y, from column Y on.
; Uses:  A, Y
#piece
#entry $FC9C CLREOL
clear_to_row_end:
    ldy CURSOR_COLUMN
clear_row_from_y:
    lda #KEY_SPACE
    bne fill_row_from_y     ; always
