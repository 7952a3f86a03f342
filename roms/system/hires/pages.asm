; Showing and filling the hi-res pages.

; ---- hires_page_2 (HGR2, $F3D8), hires_page_2_unseen ($F3DE)
; Draws on page 2 from now on, clears it, and switches to hi-res graphics. hires_page_2 also shows
; that page, on the whole screen.
; Out:   A = 0
; Uses:  A, Y
#entry $F3D8 HGR2
hires_page_2:
    sta SHOW_FULL
    sta SHOW_PAGE_2
#entry $F3DE
hires_page_2_unseen:
    lda #$40
    bne hires_show_page_1.graphics ; always

; ---- hires_page_1 (HGR, $F3E2), hires_show_page_1 ($F3E4)
; Shows page 1 above four rows of text. Clears that page or another, and draws on it from now on.
; CALL -3100 gives A = $F3, so it clears only ROM, and shows the picture as it was.
; In:    A the page's high byte, at hires_show_page_1
; Out:   A = 0
; Uses:  A, Y, HIRES_PAGE
#entry $F3E2 HGR
hires_page_1:
    lda #$20
#entry $F3E4
hires_show_page_1:
    sta SHOW_MIXED
    sta SHOW_PAGE_1
.graphics:
    sta SHOW_HIRES
    sta SHOW_GRAPHICS
    sta HIRES_PAGE              ; falls through

; ---- hires_clear (HCLR, $F3F2), hires_fill_with ($F3F4), hires_fill (BKGND, $F3F6)
; Fills HIRES_PAGE, up to the next multiple of 8K: with black, with a colour pattern, or with the
; one last plotted.
; In:    A the pattern, at hires_fill_with
; Out:   A = Y = 0
; Uses:  A, Y, FILL_POINTER, PEN_COLOUR
#entry $F3F2 HCLR
hires_clear:
    lda #0
#entry $F3F4
hires_fill_with:
    sta PEN_COLOUR
#entry $F3F6 BKGND
hires_fill:
    ldy HIRES_PAGE
    sty FILL_POINTER + 1
    ldy #0
    sty FILL_POINTER
.page:
    jsr find_colour_flip
.byte:
    sta (FILL_POINTER),y
    eor PEN_COLOUR_FLIP
    iny
    bne .byte
    inc FILL_POINTER + 1
    lda #$1F
    and FILL_POINTER + 1
    bne .page
    rts
