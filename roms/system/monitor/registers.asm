; The saved registers, and interrupts.

; ---- restore_registers (RESTORE, $FF3F)
; Loads A, X, Y and the flags from their cells.
; Uses:  A, X, Y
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
; Stores all five registers in their cells, and leaves decimal mode. Cards call its RTS, $FF58,
; to learn their slot from the stack.
; In:    A, X, Y
; Uses:  A, X, SAVED_A, SAVED_P, SAVED_S, SAVED_X, SAVED_Y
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
    rts

#piece
; ---- interrupt
; Sends an IRQ through INTERRUPT_VECTOR with A saved, and a BRK through BREAK_VECTOR
; with every register saved and its address plus 2 in MONITOR_PC.
; In:    A, X and Y as the interrupt found them
; Uses:  A, X, Y, SAVED_A
interrupt:
    sta SAVED_A
    pla
    pha
    and #%0001_0000             ; the pushed B flag
    bne .break
    jmp (INTERRUPT_VECTOR)
.break:
    plp
    jsr save_registers.but_a
    pla
    tay
    pla
    sta MONITOR_PC + 1
    sty MONITOR_PC
    jmp (BREAK_VECTOR)

#piece
; ---- report_break (OLDBRK, $FA59)
; Shows MONITOR_PC and the registers, and enters the Monitor.
; Out:   never returns
#entry $FA59 OLDBRK
report_break:
    jsr print_pc_heading
    jsr show_registers.here
    jmp monitor_with_bell

#piece
; ---- registers_command ($FEBF)
; The Ctrl-E command: see show_registers.
; Uses:  A, X, Y
#entry $FEBF
registers_command:
    jmp show_registers

#piece
; ---- show_registers (REGDSP, $FAD7)
; Prints a RETURN and the saved registers. A `:` typed after it changes them.
; Uses:  A, X, Y, DEPOSIT_AT
#entry $FAD7 REGDSP
show_registers:
    jsr print_return_key
.here:
    ldy #-5                     ; counting up to 0 spares a comparison
.register:
    jsr print_blank
    lda register_names + 5 - 256,y
    jsr print_character
    ldx SAVED_A + 5,y           ; this index wraps within the zero page
    jsr print_equals_x
    iny
    bne .register
    sty DEPOSIT_AT + 1
    lda #SAVED_A
    sta DEPOSIT_AT
    rts

#piece
; ---- register_names
; In the order of their cells.
register_names:
    #d40 "AXYPS" | 0x8080808080
