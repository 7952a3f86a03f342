; Display modes, the window, and normal or inverse text.

; ---- reset_display (INIT, $FB2F), show_text (SETTXT, $FB39)
; Shows text with the whole screen as the window, and goes to its last row.
; reset_display also selects page 1 and lo-res, and clears the saved flags.
; Uses:  A, MONITOR_TEMP
#entry $FB2F INIT
reset_display:
    bit SHOW_PAGE_1
    bit SHOW_LORES
    lda #0
    sta SAVED_P             ; falls through
#entry $FB39 SETTXT
show_text:
    lda #0
    sta SHOW_TEXT
    beq open_window_from    ; always

; ---- show_mixed_graphics (SETGR, $FB40)
; Shows cleared graphics above a window of four rows, and goes to the last.
; Uses:  A, Y, BLOCK_ROW, MONITOR_TEMP
#entry $FB40 SETGR
show_mixed_graphics:
    jsr clear_top_blocks
    bit SHOW_MIXED
    bit SHOW_GRAPHICS
    lda #20
open_window_from:
    sta WINDOW_TOP
    lda #24
    sta WINDOW_BOTTOM
    lda #40
    sta WINDOW_WIDTH
    lda #0
    sta WINDOW_LEFT
    lda #23                 ; falls through

; ---- go_to_row (TABV, $FB5B)
; In:    A = the cursor's new row
; Uses:  A, MONITOR_TEMP
#entry $FB5B TABV
go_to_row:
    sta CURSOR_ROW
    jmp point_at_row

; ---- set_inverse_video (SETINV, $FE80), set_normal_video (SETNORM, $FE84)
; Uses:  Y
#piece
#entry $FE80 SETINV
set_inverse_video:
    ldy #$3F
    bpl set_video_mask      ; always
#entry $FE84 SETNORM
set_normal_video:
    ldy #$FF
set_video_mask:
    sty VIDEO_MASK
    rts
