; The saved registers, and interrupts.

; ---- restore_registers (RESTORE, $FF3F)
; Loads A, X, Y and the flags from their cells.
#entry $FF3F RESTORE
restore_registers:
    ldy SAVED_Y
    ldx SAVED_X
    lda SAVED_P
    pha
    lda SAVED_A
    plp
    rts

; ---- save_registers (SAVE, $FF4A)
; Stores all five registers in their cells, and leaves decimal mode.
; Uses:  A, X
#entry $FF4A SAVE
save_registers:
    sta SAVED_A
.but_a:
    php
    sty SAVED_Y
    stx SAVED_X
    pla
    cld
    tsx
    stx SAVED_S
    sta SAVED_P
#entry $FF58
    rts                     ; cards call this one to learn their slot

; ---- interrupt
; Sends an IRQ through INTERRUPT_VECTOR with A saved, and a BRK through BREAK_VECTOR
; with every register saved and its address plus 2 in MONITOR_PC.
#piece
interrupt:
    sta SAVED_A
    pla
    pha
    and #%0001_0000         ; the pushed B flag
    bne .break
    jmp (INTERRUPT_VECTOR)
.break:
    plp
    jsr save_registers.but_a
    pla
    tay
    pla
    sta MONITOR_PC+1
    sty MONITOR_PC
    jmp (BREAK_VECTOR)

; ---- report_break (OLDBRK, $FA59)
; Shows MONITOR_PC and the registers, and enters the Monitor.
#piece
#entry $FA59 OLDBRK
report_break:
    jsr print_pc_heading
    jsr show_registers.here
    jmp monitor_with_bell

; ---- show_registers
; The Ctrl-E command. A `:` after it changes the registers.
; In:    Y = 0
; Uses:  A, X, Y, DEPOSIT_AT
#piece
show_registers:
    jsr print_return_key
.here:
    sty DEPOSIT_AT+1
    lda #SAVED_A
    sta DEPOSIT_AT
.register:
    jsr print_blank
    lda register_names,y
    jsr print_character
    ldx SAVED_A,y
    jsr print_equals_x
    iny
    cpy #5
    bne .register
    rts

#piece
register_names:
    #d40 "AXYPS" | 0x8080808080
