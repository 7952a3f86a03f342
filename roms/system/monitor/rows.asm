; Where the rows of text page 1 lie.

; ---- text_row_address (BASCALC), block_row_address (GBASCALC)
; Works out $400 + 128 * (row mod 8) + 40 * (row div 8).
; In:    A = text row
; Out:   TEXT_ROW or BLOCK_ROW; carry clear
; Uses:  A, MONITOR_TEMP
text_row_address:
    stx MONITOR_TEMP
    ldx #TEXT_ROW
    bne row_address_to_cell ; always
block_row_address:
    stx MONITOR_TEMP
    ldx #BLOCK_ROW
row_address_to_cell:
    pha                     ; build twice the address, in which the terms have a byte each
    and #%11000
    sta 0,x
    asl
    asl
    adc 0,x
    asl
    sta 0,x                 ; 80 * (row div 8)
    pla
    and #%111
    ora #>2 * $400
    lsr                     ; and halve it
    sta 1,x
    ror 0,x
    ldx MONITOR_TEMP
    rts

#piece optional
#entry $F847 GBASCALC
gbascalc_entry:
    jmp block_row_address

#piece optional
#entry $FBC1 BASCALC
bascalc_entry:
    jmp text_row_address
