; DIM, and making arrays.

DEFAULT_COUNT = 11

; ---- statement_dim
; DIM array(bounds), ... A simple variable in the list is just created.
; Uses:  A, X, Y
statement_dim:
    jsr read_name
    ldx #$80
    cmp #"("
    beq .array
    jsr find_simple_variable
    bcc .declared               ; always
.array:
    jsr read_subscripts
.declared:
    jsr CHRGOT
    beq .done
    jsr expect_comma
    jmp statement_dim
.done:
    rts

#piece
; ---- create_array
; Adds the array VARIABLE_NAME at ARRAY_POINTER. DIM takes its bounds off the stack and returns;
; a first mention gets bounds of 10 and goes on to index_array.
; Uses:  A, X, Y, FACTOR, SCRATCH, VARIABLE_POINTER
create_array:
    lda DIMENSIONS
    asl
    adc #ARRAY_DIMENSIONS
    sta SCRATCH                 ; the offset of the header's last byte
    ldx #0
    stx VARIABLE_POINTER + 1
    jsr need_more_than
    lda ELEMENT_SIZE
    sta VARIABLE_POINTER
    ldy #ARRAY_DIMENSIONS
    lda DIMENSIONS
    sta (ARRAY_POINTER),y
.dimension:
    ldx #0
    lda #DEFAULT_COUNT
    bit DECLARING
    bpl .counted
    pla
    tax
    pla
    clc
    adc #1
    bcc .counted
    inx
.counted:
    sta FACTOR
    stx FACTOR + 1
    txa
    iny
    sta (ARRAY_POINTER),y
    lda FACTOR
    iny
    sta (ARRAY_POINTER),y
    lda #0
    tax
    jsr multiply_and_add
    cpy SCRATCH
    bne .dimension
    jsr finish_array
    bit DECLARING
    bmi .done
    jmp index_array
.done:
    rts

#piece
; ---- finish_array
; Claims and zeroes a new array's elements, and completes its header.
; In:    X:A and VARIABLE_POINTER the elements' size; SCRATCH as create_array set it; carry set
; Uses:  A, X, Y, ARRAYS_END, COPY_TO
finish_array:
    adc SCRATCH
    pha
    txa
    adc #0
    bcs .too_big
    tax
    ldy #ARRAY_SIZE + 1
    sta (ARRAY_POINTER),y
    pla
    dey
    sta (ARRAY_POINTER),y
    jsr need_more_than
    ldy #1
.name:
    lda VARIABLE_NAME,y
    sta (ARRAY_POINTER),y
    dey
    bpl .name
    jsr find_array_end
    sta ARRAYS_END
    stx ARRAYS_END + 1
    jsr find_first_element
    sta COPY_TO
    stx COPY_TO + 1
    lda #0
    tay
    ldx VARIABLE_POINTER + 1
    beq .odd_bytes
.whole_pages:
    sta (COPY_TO),y
    iny
    bne .whole_pages
    inc COPY_TO + 1
    dex
    bne .whole_pages
.odd_bytes:
    cpy VARIABLE_POINTER
    beq .done
    sta (COPY_TO),y
    iny
    bne .odd_bytes              ; always
.done:
    rts
.too_big:
    jmp out_of_memory
