; Straight lines.

; ---- hires_line (HLIN, $F53A)
; Draws from the last coordinates to new ones, in the pen's colour, never stepping diagonally. After
; i steps across and j vertical ones, LINE_BALANCE is (j + 1) * width - (i + 1) * height, and the
; next step is across unless that is negative.
; In:    X:A the column; Y the row
; Uses:  A, X, Y, LINE_STEPS
#entry $F53A HLIN
hires_line:
    jsr measure_line
    lda LINE_WIDTH
    sta LINE_BALANCE
    clc
    adc LINE_HEIGHT
    sta LINE_STEPS
    lda LINE_WIDTH + 1
    sta LINE_BALANCE + 1
    adc #0
    sta LINE_STEPS + 1
    inc LINE_STEPS              ; one more dot than steps
    jsr refresh_pen
    jmp .less_height
.across:
    lda LINE_LEFTWARDS
    jsr step_across
.less_height:
    lda LINE_BALANCE
    sec
    sbc LINE_HEIGHT
    sta LINE_BALANCE
    bcs .dot
    dec LINE_BALANCE + 1
.dot:
    lda (PEN_ROW_ADDRESS),y     ; as hires_plot does, without the cost of a call
    eor PEN_COLOUR
    and PEN_MASK
    eor (PEN_ROW_ADDRESS),y
    sta (PEN_ROW_ADDRESS),y
    dec LINE_STEPS
    bne .step
    dec LINE_STEPS + 1
    bmi .done
.step:
    bit LINE_BALANCE + 1
    bpl .across
    lda LINE_DOWNWARDS
    jsr step_vertically
    lda LINE_BALANCE
    clc
    adc LINE_WIDTH
    sta LINE_BALANCE
    lda LINE_BALANCE + 1
    adc LINE_WIDTH + 1
    sta LINE_BALANCE + 1
    jmp .dot
.done:
    rts

#piece
; ---- measure_line
; Finds a line's extent and directions, and notes its end as the last coordinates.
; In:    X:A the column; Y the row
; Uses:  A, X, Y, HIRES_COLUMN, HIRES_ROW, LINE_DOWNWARDS, LINE_HEIGHT, LINE_LEFTWARDS, LINE_WIDTH
measure_line:
    sta LINE_WIDTH
    tya
    sec
    sbc HIRES_ROW
    sty HIRES_ROW
    bcs .downwards
    eor #$FF
    adc #1
.downwards:
    sta LINE_HEIGHT
    rol LINE_DOWNWARDS
    ldy LINE_WIDTH
    lda HIRES_COLUMN
    sty HIRES_COLUMN
    sec
    sbc LINE_WIDTH
    tay
    lda HIRES_COLUMN + 1
    stx HIRES_COLUMN + 1
    sbc HIRES_COLUMN + 1
    bcs .leftwards
    eor #$FF
    tax
    tya
    eor #$FF
    tay
    iny
    bne .high
    inx
.high:
    txa
.leftwards:
    sty LINE_WIDTH
    sta LINE_WIDTH + 1
    rol LINE_LEFTWARDS
    rts
