; Moving the cursor within the window. Everything here keeps X.

; ---- cursor_right (ADVANCE, $FBF4)
; Moves right, and from the last column to the next row.
; Uses:  A, Y, and as scroll_window
#entry $FBF4 ADVANCE
cursor_right:
    inc CURSOR_COLUMN
    ldy CURSOR_COLUMN
    cpy WINDOW_WIDTH
    bcs cursor_to_new_line
cursor_done:
    rts

; ---- obey_control
; Carries out BEL, line feed, RETURN or backspace, and ignores other controls.
; In:    A = the character
; Uses:  A, Y, and as scroll_window
obey_control:
    cmp #KEY_RETURN
    bne .other
    jmp pause_then_new_line
.other:
    cmp #KEY_BELL
    beq beep
    cmp #KEY_LINE_FEED
    beq cursor_down
    cmp #KEY_LEFT
    bne cursor_done         ; else falls through

; ---- cursor_left (BS, $FC10), cursor_up (UP, $FC1A)
; Moves left, and from the first column to the end of the row above; or moves up.
; The window's top row is the limit.
; Uses:  A, Y, MONITOR_TEMP
#entry $FC10
cursor_left:
    dec CURSOR_COLUMN
    bpl cursor_done
    ldy WINDOW_WIDTH
    dey
    sty CURSOR_COLUMN
    nop                     ; falls through
#entry $FC1A UP
cursor_up:
    ldy WINDOW_TOP
    cpy CURSOR_ROW
    bcs point_at_row.done
    dec CURSOR_ROW          ; falls through

; ---- point_at_cursor_row (VTAB, $FC22), point_at_row (VTABZ, $FC24)
; Points TEXT_ROW at the window's left edge, in the cursor's row or in row A.
; Uses:  A, MONITOR_TEMP
#entry $FC22 VTAB
point_at_cursor_row:
    lda CURSOR_ROW
#entry $FC24 VTABZ
point_at_row:
    jsr text_row_address
    lda WINDOW_LEFT
    adc TEXT_ROW
    sta TEXT_ROW
.done:
    rts

; The ESC commands are reached by the low bytes of their addresses, so this one needs a way in here.
cursor_right_from_escape:
    jmp cursor_right

; ---- count_row
; Adds 1 to the cursor's row, leaving TEXT_ROW behind.
; Out:   A = the row; carry set if it is below the window
#piece
count_row:
    inc CURSOR_ROW
    lda CURSOR_ROW
    cmp WINDOW_BOTTOM
    rts

; ---- cursor_to_new_line (CR, $FC62), cursor_down (LF, $FC66)
; Moves to the start of the next row, or straight down. At the bottom the window scrolls instead.
; Uses:  A, Y, and as scroll_window
#piece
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
    dec CURSOR_ROW          ; falls through to scroll_window
#at $FC70
