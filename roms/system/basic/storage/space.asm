; The free space between the arrays and the strings.

; ---- need_more_than, need_bytes
; Makes sure of enough free bytes, and collects strings if it must.
; In:    X:A their number, less 1; or less the carry, at need_bytes
; Out:   raises OUT OF MEMORY
; Uses:  A, X, Y, SPACE_WANTED; ARRAY_POINTER, which a collection leaves at ARRAYS_END
need_more_than:
    sec
need_bytes:
    adc ARRAYS_END
    sta SPACE_WANTED
    txa
    adc ARRAYS_END + 1
    sta SPACE_WANTED + 1
    bcs .full
    jsr .compare
    bcs .done
    jsr collect_strings
    jsr .compare
    bcs .done
.full:
    jmp out_of_memory
.compare:
    lda STRINGS_START
    cmp SPACE_WANTED
    lda STRINGS_START + 1
    sbc SPACE_WANTED + 1
.done:
    rts

#piece
; ---- open_gap
; Moves everything from COPY_FROM to ARRAYS_END up, last byte first.
; In:    A the distance
; Out:   A and COPY_FROM as they were; COPY_TO just after the gap; ARRAYS_END moved
; Uses:  A, X, Y
open_gap:
    pha
    ldx #0
    jsr need_more_than
    lda ARRAYS_END
    sec
    sbc COPY_FROM
    tay                         ; the odd bytes,
    lda ARRAYS_END + 1
    sbc COPY_FROM + 1
    tax                         ; and the whole pages below them
    clc
    adc COPY_FROM + 1
    sta COPY_FROM + 1
    sta COPY_TO + 1
    pla
    pha
    adc COPY_FROM
    sta COPY_TO
    bcc .move
    inc COPY_TO + 1
.move:
    jsr copy_bytes
    inx
    bne .count                  ; always
.page:
    dec COPY_FROM + 1
    dec COPY_TO + 1
    jsr copy_bytes.next
.count:
    dex
    bne .page
    pla
    pha
    clc
    adc ARRAYS_END
    sta ARRAYS_END
    bcc .done
    inc ARRAYS_END + 1
.done:
    pla
    rts

#piece
; ---- copy_bytes
; Copies from COPY_FROM to COPY_TO, the last byte first.
; In:    Y the number of bytes; at .next, 0 means 256
; Out:   Y = 0
; Uses:  A, Y
copy_bytes:
    tya
    beq .done
.next:
    dey
    lda (COPY_FROM),y
    sta (COPY_TO),y
    tya
    bne .next
.done:
    rts

#piece
; ---- statement_himem, set_himem
; HIMEM: keeps the variables, but forgets that any strings are in use.
; In:    A:Y the address, at set_himem
; Out:   X:Y the address
; Uses:  A, X, Y, MEMORY_END, STRINGS_START
statement_himem:
    jsr evaluate_address
set_himem:
    cpy ARRAYS_END
    tax
    sbc ARRAYS_END + 1
    bcc statement_lomem.no_room
    sty MEMORY_END
    stx MEMORY_END + 1
    sty STRINGS_START
    stx STRINGS_START + 1
    rts

; ---- statement_lomem
; LOMEM: can only rise, and clears the variables.
; Uses:  A, X, Y, VARIABLES_START
statement_lomem:
    jsr evaluate_address
    cpy MEMORY_END
    tax
    sbc MEMORY_END + 1
    bcs .no_room
    cpy VARIABLES_START
    txa
    sbc VARIABLES_START + 1
    bcc .no_room
    sty VARIABLES_START
    stx VARIABLES_START + 1
    jmp clear_all
.no_room:
    jmp out_of_memory
