; Arrays.
;
; An array is its name, its whole size, the number of dimensions, the element count of each
; (high byte first, last dimension first), and the elements, with the first subscript varying
; fastest. Subscripts wait on the stack, so they come off it in the order of the counts.
ARRAY_SIZE       = 2
ARRAY_DIMENSIONS = 4
DEFAULT_COUNT    = 11

; ---- statement_dim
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
; ---- find_element, read_subscripts
; As find_variable, for the array VARIABLE_NAME, from the parenthesis on.
; In:    X = $80 to declare the array instead, at read_subscripts
find_element:
    ldx #0
read_subscripts:
    txa                         ; the count so far and the name must outlast the expression
    pha
    lda VARIABLE_NAME
    pha
    lda VARIABLE_NAME + 1
    pha
    jsr evaluate_next_number
    jsr fac_to_subscript
    pla
    sta VARIABLE_NAME + 1
    pla
    sta VARIABLE_NAME
    pla
    tax
    inx
    tya
    pha
    lda INTEGER_HIGH
    pha
    jsr CHRGOT
    cmp #COMMA
    beq read_subscripts
    jsr expect_close
    stx DECLARING
    txa
    and #$7F
    sta DIMENSIONS
    ldx #5
    bit VARIABLE_NAME + 1       ; Y is 0, the type of a number
    bpl .typed
    ldx #2
    bit VARIABLE_NAME
    bmi .typed
    inx
    dey
.typed:
    stx ELEMENT_SIZE
    sty VALUE_TYPE
    jsr search_arrays
    bcs .create
    jmp index_array
.create:
    jmp create_array

#piece
; ---- search_arrays
; Out:   carry clear and ARRAY_POINTER at the array VARIABLE_NAME; or set, and at ARRAYS_END
; Uses:  A, X, Y
search_arrays:
    lda ARRAYS_START
    ldx ARRAYS_START + 1
.array:
    jsr point_at_array
    bcs .done
    ldy #0
    lda (ARRAY_POINTER),y
    eor VARIABLE_NAME
    bne .other
    iny
    lda (ARRAY_POINTER),y
    eor VARIABLE_NAME + 1
    beq .done
.other:
    jsr find_array_end
    bcc .array                  ; always
.done:
    rts

#piece
; ---- point_at_array
; Sets ARRAY_POINTER to X:A.
; Out:   carry set if that is past the arrays
; Uses:  A
point_at_array:
    sta ARRAY_POINTER
    stx ARRAY_POINTER + 1
    cmp ARRAYS_END
    txa
    sbc ARRAYS_END + 1
    rts

#piece
; ---- find_array_end, find_first_element, offset_in_array
; Out:   X:A just after the array at ARRAY_POINTER, at its first element, or Y bytes into it
;        (or, entered at .add, X:A bytes); carry clear
; Uses:  Y, except in offset_in_array
find_array_end:
    ldy #ARRAY_SIZE + 1
    lda (ARRAY_POINTER),y
    tax
    dey
    lda (ARRAY_POINTER),y
    jmp offset_in_array.add
find_first_element:
    ldy #ARRAY_DIMENSIONS
    lda (ARRAY_POINTER),y
    asl
    adc #ARRAY_DIMENSIONS + 1
    tay
offset_in_array:
    tya
    ldx #0
.add:
    clc
    adc ARRAY_POINTER
    pha
    txa
    adc ARRAY_POINTER + 1
    tax
    pla
    rts

#piece
; ---- index_array
; The end of find_element, for the array at ARRAY_POINTER. Takes the subscripts off the stack.
index_array:
    ldx #ERROR_REDIMENSIONED_ARRAY
    bit DECLARING
    bmi .error
    ldy #ARRAY_DIMENSIONS
    lda (ARRAY_POINTER),y
    eor DIMENSIONS
    bne .bad_subscript
    sta VARIABLE_POINTER
    sta VARIABLE_POINTER + 1
.dimension:
    iny
    lda (ARRAY_POINTER),y
    sta FACTOR + 1
    iny
    lda (ARRAY_POINTER),y
    sta FACTOR
    pla
    tax
    pla
    cpx FACTOR + 1
    bne .compared
    cmp FACTOR
.compared:
    bcs .bad_subscript
    jsr multiply_and_add
    dec DIMENSIONS
    bne .dimension
    lda ELEMENT_SIZE
    sta FACTOR
    iny
    jsr offset_in_array
    jsr multiply_and_add
    ldy VARIABLE_POINTER + 1
    rts
.bad_subscript:
    ldx #ERROR_BAD_SUBSCRIPT
.error:
    jmp raise_error

#piece
; ---- multiply_and_add
; VARIABLE_POINTER = VARIABLE_POINTER * FACTOR + X:A. Past 65535 is OUT OF MEMORY.
; Out:   the result in X:A too; FACTOR = 0
multiply_and_add:
    lsr FACTOR + 1
    ror FACTOR
    bcc .added
    clc
    adc VARIABLE_POINTER
    pha
    txa
    adc VARIABLE_POINTER + 1
    tax
    pla
    bcs .too_big
.added:
    pha
    lda FACTOR
    ora FACTOR + 1
    beq .done
    pla
    asl VARIABLE_POINTER
    rol VARIABLE_POINTER + 1
    bcc multiply_and_add
.too_big:
    jmp out_of_memory
.done:
    pla
    sta VARIABLE_POINTER
    stx VARIABLE_POINTER + 1
    rts

#piece
; ---- create_array
; Adds the array VARIABLE_NAME at ARRAY_POINTER. DIM takes its bounds off the stack and returns;
; a first mention gets bounds of 10 and goes on to index_array.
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
