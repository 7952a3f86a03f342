; Putting characters in the window, and moving the cursor within it.

; ---- store_and_advance (STORADV, $FBF0), cursor_right (ADVANCE, $FBF4)
; Moves right, and from the last column to the next row. store_and_advance first puts a byte at
; the cursor, whatever it is.
; In:    A the byte, at store_and_advance
; Uses:  A, Y, CURSOR_COLUMN
#entry $FBF0 STORADV
store_and_advance:
    ldy CURSOR_COLUMN
    sta (TEXT_ROW),y
#entry $FBF4 ADVANCE
cursor_right:
    inc CURSOR_COLUMN
    ldy CURSOR_COLUMN
    cpy WINDOW_WIDTH
    bcs cursor_to_new_line
.done:
    rts

; ---- show_unmasked (VIDOUT, $FBFD)
; Stores a character and advances, unless it is a control, $80 to $9F. Of those, BEL, line feed,
; backspace and RETURN are obeyed, and the rest ignored.
; In:    A the character
; Uses:  A, Y
#entry $FBFD VIDOUT
show_unmasked:
    tay
    bpl store_and_advance
    cpy #KEY_SPACE
    bcs store_and_advance
    cpy #KEY_BELL
    beq beep
    cpy #KEY_LINE_FEED
    beq cursor_down
    cpy #KEY_LEFT
    bne obey_return             ; else falls through

; ---- cursor_left (BS, $FC10), cursor_up (UP, $FC1A)
; Moves left, and from the first column to the end of the row above; or moves up.
; The window's top row is the limit.
; Uses:  A, Y, CURSOR_COLUMN, CURSOR_ROW
#entry $FC10
cursor_left:
    dec CURSOR_COLUMN
    bpl cursor_right.done
    ldy WINDOW_WIDTH
    dey
    sty CURSOR_COLUMN
    nop                         ; falls through
#entry $FC1A UP
cursor_up:
    ldy WINDOW_TOP
    cpy CURSOR_ROW
    bcs point_at_row.done
    dec CURSOR_ROW              ; falls through

; ---- point_at_cursor_row (VTAB, $FC22), point_at_row (VTABZ, $FC24)
; Points TEXT_ROW at the window's left edge, in the cursor's row or in another.
; In:    A the row, at point_at_row
; Uses:  A
#entry $FC22 VTAB
point_at_cursor_row:
    lda CURSOR_ROW
#entry $FC24 VTABZ
point_at_row:
    jsr locate_text_row
    adc WINDOW_LEFT
.store:
    sta TEXT_ROW
.done:
    rts

#piece
; ---- obey_return
; Starts a new line if the control is RETURN, after a pause until the next key if Ctrl-S has been
; typed. A Ctrl-C that ends the pause is left for the program to find.
; In:    Y the control
; Uses:  A, Y
obey_return:
    cpy #KEY_RETURN
    bne cursor_right.done
    lda #KEY_CONTROL_S
    eor KEYBOARD
    bne .resume
    sta KEYBOARD_STROBE
.paused:
    lda KEYBOARD
    bpl .paused
    cmp #KEY_CONTROL_C
    beq .resume
    sta KEYBOARD_STROBE
.resume:
    jmp cursor_to_new_line
#at $FBB3

#piece
; ---- count_row
; Adds 1 to the cursor's row, leaving TEXT_ROW behind.
; Out:   A the row; carry set if it is below the window
; Uses:  A, CURSOR_ROW
count_row:
    inc CURSOR_ROW
    lda CURSOR_ROW
    cmp WINDOW_BOTTOM
    rts

#piece
; ---- cursor_to_new_line (CR, $FC62), cursor_down (LF, $FC66)
; Moves to the start of the next row, or straight down. At the bottom the window scrolls instead.
; Uses:  A, Y, CURSOR_COLUMN, CURSOR_ROW
#entry $FC62
cursor_to_new_line:
    ldy #0
    sty CURSOR_COLUMN
#entry $FC66
cursor_down:
    jsr count_row
    bcs .at_bottom
    jmp point_at_row
.at_bottom:
    dec CURSOR_ROW              ; falls through to scroll_window
#at $FC70
