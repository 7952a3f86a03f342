; Showing and filling the hi-res pages.

; ---- hires_page_2 (HGR2, $F3D8)
; Show all of page 2, draw on it from now on, and clear it.
; Uses:  as hires_fill
#entry $F3D8 HGR2
hires_page_2:
        lda #$40
        sta $C052               ; full screen
        sta $C055               ; page 2
        bne show_hires          ; always

; ---- hires_page_1 (HGR, $F3E2)
; The same for page 1, above four rows of text.
#entry $F3E2 HGR
hires_page_1:
        lda #$20
        sta $C053               ; mixed
        sta $C054               ; page 1
show_hires:
        sta $C057               ; hi-res
        sta $C050               ; graphics
        sta HIRES_PAGE          ; and fall through

; ---- hires_clear (HCLR, $F3F2)
; Fill the page with black.
#entry $F3F2 HCLR
hires_clear:
        ldx #0
        stx PEN_COLOUR          ; and fall through

; ---- hires_fill (BKGND, $F3F6)
; Fill the page with the colour last plotted.
; Uses:  A, X, Y
#entry $F3F6 BKGND
hires_fill:
        jsr find_colour_flip
        ldx HIRES_PAGE
        stx FILL_POINTER+1
        ldy #0
        sty FILL_POINTER
        ldx #32
.byte:  sta (FILL_POINTER),y
        eor PEN_COLOUR_FLIP
        iny
        bne .byte
        inc FILL_POINTER+1
        dex
        bne .byte
        rts

#piece
; ---- hires_set_colour (HCOLOR=, $F6F0)
; In:    X the colour
; Out:   raises ILLEGAL QUANTITY above 7
; Uses:  A
#entry $F6F0
hires_set_colour:
        lda .patterns,x
        cpx #8
        bcs .illegal
        sta HIRES_COLOUR
        rts
.illegal:
        jmp illegal_quantity
.patterns:
        byte 0, 42, 85, 127, 128, 170, 213, 255
