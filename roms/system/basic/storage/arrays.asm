; Arrays.
;
; An array is its name, its whole size, the number of dimensions, the element count of each
; (high byte first, last dimension first), and the elements, with the first subscript varying
; fastest. Subscripts wait on the stack, so they come off it in the order of the counts.
ARRAY_SIZE       = 2
ARRAY_DIMENSIONS = 4

; ---- find_element, read_subscripts
; As find_variable, for the array VARIABLE_NAME, from the parenthesis on.
; In:    X = $80 to declare the array instead, at read_subscripts
; Uses:  A, X, Y, DECLARING, DIMENSIONS, ELEMENT_SIZE, VALUE_TYPE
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
; Looks for the array VARIABLE_NAME.
; Out:   carry clear and ARRAY_POINTER at it; or carry set, and at ARRAYS_END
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
; Sets ARRAY_POINTER.
; In:    X:A the address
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
; Finds the end of the array at ARRAY_POINTER, its first element, or another place in it.
; In:    Y the offset, at offset_in_array; or X:A, at .add
; Out:   X:A the address; carry clear
; Uses:  A, X, Y; offset_in_array keeps Y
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
; Uses:  A, X, Y, DIMENSIONS, FACTOR, VARIABLE_POINTER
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
; VARIABLE_POINTER = VARIABLE_POINTER * FACTOR + a number. Past 65535 is OUT OF MEMORY.
; In:    X:A the number
; Out:   the result in X:A too; FACTOR = 0
; Uses:  A, X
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
