; Display modes, the window, and normal or inverse text.

; ---- reset_display (INIT, $FB2F), show_text_page_1 ($FB36), show_text (SETTXT, $FB39)
; Shows text with the whole screen as the window, and goes to its last row. show_text_page_1 also
; selects page 1. reset_display selects lo-res as well, and clears the saved flags.
; Uses:  A, SAVED_P
#entry $FB2F INIT
reset_display:
    bit SHOW_LORES
    lda #0
    sta SAVED_P                 ; falls through
#entry $FB36
show_text_page_1:
    bit SHOW_PAGE_1             ; falls through
#entry $FB39 SETTXT
show_text:
    lda #0
    sta SHOW_TEXT
    beq show_mixed_graphics.open_window ; always

; ---- show_mixed_graphics (SETGR, $FB40)
; Shows cleared graphics above a window of four rows, and goes to the last.
; Uses:  A, Y, BLOCK_ROW, WINDOW_BOTTOM, WINDOW_LEFT, WINDOW_TOP, WINDOW_WIDTH
#entry $FB40 SETGR
show_mixed_graphics:
    jsr clear_top_blocks
    bit SHOW_MIXED
    bit SHOW_GRAPHICS
    lda #20
.open_window:
    sta WINDOW_TOP
    lda #24
    sta WINDOW_BOTTOM
    lda #40
    sta WINDOW_WIDTH
    lda #0
    sta WINDOW_LEFT
    lda #23                     ; falls through

; ---- go_to_row (TABV, $FB5B)
; Moves the cursor to another row.
; In:    A the row
; Uses:  A, CURSOR_ROW
#entry $FB5B TABV
go_to_row:
    sta CURSOR_ROW
    jmp point_at_row

#piece
; ---- set_inverse_video (SETINV, $FE80), set_normal_video (SETNORM, $FE84)
; Chooses how text is shown from now on.
; Uses:  Y, VIDEO_MASK
#entry $FE80 SETINV
set_inverse_video:
    ldy #$3F
    bpl set_normal_video.store  ; always
#entry $FE84 SETNORM
set_normal_video:
    ldy #$FF
.store:
    sty VIDEO_MASK
    rts
