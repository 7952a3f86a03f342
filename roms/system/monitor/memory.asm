; The Monitor's commands that show, change, move and compare memory.

; ---- act_on_line_end, act_on_number
; What RETURN and a space do: with a number, deposit it, add, subtract or examine.
; A RETURN alone examines on to the end of a row of eight.
; In:    X = 0 if no number was typed; Y = the RETURN's index
; Uses:  A, X, Y
act_on_line_end:
    tya
    bne act_on_number
    lda RANGE_START+1
    sta RANGE_END+1
    lda #7
    ora RANGE_START
    sta RANGE_END
    bne examine_onwards     ; always
act_on_number:
    txa
    beq deposit.done
    ldy #0
    lda COMMAND_MODE
    cmp #":" | HIGH_BIT
    beq deposit
    sty COMMAND_MODE
    tax
    lsr                     ; + and - are odd; . and 0 are even
    bcs add_or_subtract
examine_with_heading:
    jsr print_start_heading
examine_byte:
    lda (RANGE_START),y
    tax
    lda #KEY_SPACE
    jsr print_mark_and_hex_x
    jsr step_range
    bcc deposit.done
examine_onwards:
    lda #7
    and RANGE_START
    beq examine_with_heading
    bne examine_byte

deposit:
    lda RANGE_END
    sta (DEPOSIT_AT),y
    inc DEPOSIT_AT
    bne .done
    inc DEPOSIT_AT+1
.done:
    rts

add_or_subtract:
    lda RANGE_START
    cpx #"-" | HIGH_BIT     ; leaves the carry right for either
    beq .subtract
    adc RANGE_END
    skip2
.subtract:
    sbc RANGE_END
    tax
print_equals_x:
    lda #"=" | HIGH_BIT
    jmp print_mark_and_hex_x

; ---- move_range (MOVE, $FE2C)
; Copies RANGE_START to RANGE_END onto RANGE_TARGET, from the bottom up.
; In:    Y = 0
; Uses:  A, RANGE_START, RANGE_TARGET
#piece
#entry $FE2C MOVE
move_range:
    lda (RANGE_START),y
    sta (RANGE_TARGET),y
    jsr step_range_and_target
    bcs move_range
    rts

; ---- verify_range (VERIFY, $FE36)
; Compares the same two ranges, and prints each difference as `0303-04 (FF)`.
; In:    Y = 0
; Uses:  as move_range
#entry $FE36 VERIFY
verify_range:
    lda (RANGE_TARGET),y
    eor (RANGE_START),y
    beq .next
    jsr print_difference
.next:
    jsr step_range_and_target
    bcs verify_range
    rts

#piece
print_difference:
    jsr print_start_heading
    lda (RANGE_START),y
    jsr print_hex_byte
    jsr print_blank
    lda #"(" | HIGH_BIT
    jsr print_character
    lda (RANGE_TARGET),y
    jsr print_hex_byte
    lda #")" | HIGH_BIT
    jmp print_character

; ---- step_range_and_target, step_range
; Adds 1 to RANGE_START, and to RANGE_TARGET too.
; Out:   carry set if RANGE_START was below RANGE_END, so that there is more to do
; Uses:  A
#piece
step_range_and_target:
    inc RANGE_TARGET
    bne step_range
    inc RANGE_TARGET+1
step_range:
    clc
    lda RANGE_END
    sbc RANGE_START
    lda RANGE_END+1
    sbc RANGE_START+1
    inc RANGE_START
    bne .done
    inc RANGE_START+1
.done:
    rts

; ---- print_pc_heading, print_start_heading
; Starts a line with MONITOR_PC, a dash and three spaces; or with RANGE_START and a dash.
; Out:   Y = 0
; Uses:  A, and X in print_pc_heading
#piece
print_pc_heading:
    ldy #MONITOR_PC
    jsr print_heading
    jmp print_three_blanks

#piece
print_start_heading:
    ldy #RANGE_START
print_heading:
    jsr print_return_key
    lda 1,y
    jsr print_hex_byte
    lda 0,y
    jsr print_hex_byte
    ldy #0
    lda #"-" | HIGH_BIT
    jmp print_character
