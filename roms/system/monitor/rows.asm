; Where the rows of text page 1 lie: row 000TTRRO starts at $400 + 256 * RR + 128 * O + 40 * TT.
;
; Programs call these in the midst of anything, so they borrow no cell and no index register.

; ---- text_row_address (BASCALC, $FBC1)
; Finds a row's address.
; In:    A the row
; Out:   TEXT_ROW; A its low byte; carry clear
; Uses:  A
#entry $FBC1 BASCALC
text_row_address:
    jsr locate_text_row
    bcc point_at_row.store      ; always

#piece
; ---- block_row_address (GBASCALC, $F847)
; Finds a row's address, for lo-res graphics.
; In:    A the row of text
; Out:   BLOCK_ROW; A its low byte; carry clear
; Uses:  A
#entry $F847 GBASCALC
block_row_address:
    pha
    and #%111
    ora #>2 * TEXT_PAGE
    lsr
    sta BLOCK_ROW + 1
    pla
    jsr row_offset
    sta BLOCK_ROW
    rts

#piece
; ---- locate_text_row
; Finds a row's address, and leaves its low byte for the caller to store.
; In:    A the row
; Out:   the high byte of TEXT_ROW; A the low byte; carry clear
; Uses:  A
locate_text_row:
    pha
    and #%111
    ora #>2 * TEXT_PAGE
    lsr
    sta TEXT_ROW + 1
    pla                         ; falls through

; ---- row_offset
; Works out 80 * TT a bit at a time, and halves it with O shifted in at the top. BIT has no
; immediate form, so two opcodes serve as its masks.
; In:    A the row; the carry its lowest bit, O
; Out:   A the low byte of its address; carry clear
; Uses:  A
row_offset:
    and #%11000
    bit .has_bit_4
.has_bit_4:
    beq .upper_thirds           ; $F0
.has_bit_3:
    eor #%10000 ^ 160           ; $49
.upper_thirds:
    bit .has_bit_3
    beq .halve
    eor #%01000 ^ 80
.halve:
    ror
    rts
